//! The numbers that say how hits feel.

/// How hits are shown. Times are in seconds. Start from the default, and change its fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Feel {
    /// How long the marker of a hit lasts: 0.22.
    pub marker: f32,
    /// How long that of a kill does: 0.45.
    pub kill_marker: f32,
    /// Hits that come this soon after the first are one shot: 0.06.
    pub one_shot: f32,
    /// Whether there are damage numbers: yes.
    pub numbers: bool,
    /// How long one lasts: 0.9.
    pub number: f32,
    /// How far it rises in that time, in points on the screen: 36.
    pub rise: f32,
    /// How far above its target's feet it starts if the hit has no point, in metres: 1.4.
    pub number_height: f32,
    /// How long damage taken is shown: 0.6.
    pub hurt: f32,
    /// How long a body flashes: 0.12.
    pub flash: f32,
    /// How hard the view shakes, from 0 for not at all: 1.
    pub shake: f32,
    /// How long the hardest shake takes to die away: 0.5.
    pub shake_time: f32,
}

impl Default for Feel {
    fn default() -> Self {
        Self {
            marker: 0.22,
            kill_marker: 0.45,
            one_shot: 0.06,
            numbers: true,
            number: 0.9,
            rise: 36.0,
            number_height: 1.4,
            hurt: 0.6,
            flash: 0.12,
            shake: 1.0,
            shake_time: 0.5,
        }
    }
}
