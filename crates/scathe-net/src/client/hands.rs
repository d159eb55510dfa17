//! What a player presses between ticks, turned into frames without losing a tap.

use std::collections::VecDeque;

use scathe_core::{InputId, Press, Tick};

use crate::timeline::{Aim, Frame, MOST_AIMED, MOST_HELD};

/// The most presses of one input that wait for frames of their own.
const WAITING: usize = 2;

/// How many of the latest presses are remembered.
const REMEMBERED: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Hands {
    buttons: Vec<Button>,
    /// The tick in which each of the latest holds began, newest first.
    holds: VecDeque<(InputId, Tick)>,
}

#[derive(Debug)]
struct Button {
    input: InputId,
    is_down: bool,
    waiting: VecDeque<Aim>,
    /// The press that the last frame held. Every frame repeats its aim, in case the first is too late.
    held: Option<Aim>,
}

impl Hands {
    /// Does nothing if the input is down already, as it is when a key repeats.
    pub(super) fn press(&mut self, aim: Aim) {
        let Aim { input, .. } = aim;
        let at = self.buttons.iter().position(|it| it.input == input).unwrap_or_else(|| {
            self.buttons.push(Button {
                input,
                is_down: false,
                waiting: VecDeque::new(),
                held: None,
            });
            self.buttons.len() - 1
        });
        let button = &mut self.buttons[at];
        if !std::mem::replace(&mut button.is_down, true) && button.waiting.len() < WAITING {
            button.waiting.push_back(aim);
        }
    }

    pub(super) fn release(&mut self, input: InputId) {
        self.buttons.iter_mut().filter(|it| it.input == input).for_each(|it| it.is_down = false);
    }

    /// Drops the taps that wait, which would otherwise go off long after they were meant.
    pub(super) fn drop_taps(&mut self) {
        for button in &mut self.buttons {
            let kept = usize::from(button.is_down && button.held.is_none());
            button.waiting.drain(..button.waiting.len().saturating_sub(kept));
        }
    }

    /// Puts in `frame` what is held. Between two presses of one input there is a frame without it.
    pub(super) fn fill<T>(&mut self, frame: &mut Frame<T>) {
        let is_aimed = |aim: &Aim| aim.target.is_some() || aim.point.is_some();
        let mut holding = self.buttons.iter().filter(|it| it.held.is_some()).count();
        let mut aiming = self.buttons.iter().filter_map(|it| it.held).filter(is_aimed).count();
        for button in &mut self.buttons {
            let has_room =
                |aim: &mut Aim| holding < MOST_HELD && (aiming < MOST_AIMED || !is_aimed(aim));
            if button.held.is_some() {
                button.held.take_if(|_| !button.is_down || !button.waiting.is_empty());
            } else if let Some(aim) = button.waiting.pop_front_if(has_room) {
                (holding, aiming) = (holding + 1, aiming + usize::from(is_aimed(&aim)));
                button.held = Some(aim);
                self.holds.truncate(REMEMBERED - 1);
                self.holds.push_front((button.input, frame.tick));
            }
            frame.held.extend(button.held.map(|aim| aim.input));
            frame.aims.extend(button.held.filter(is_aimed));
        }
    }

    /// The tick in which the player made a press, which is before its key's if its frames were late.
    pub(super) fn began(&self, press: &Press) -> Tick {
        let tick = press.key.input_tick;
        let hold = self.holds.iter().find(|hold| hold.0 == press.input && hold.1 <= tick);
        hold.map_or(tick, |hold| hold.1)
    }
}
