//! The traits that other crates implement, and how content calls them.

use std::any::TypeId;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use scathe_data::{Code, Decoder, Node, Schema, Shape, Value, hint};

use super::{Extensions, Reader, Sink};
use crate::formulas::InFormula;
use crate::{ActorId, Affinity, Scope, SignalKind, TagId};

/// An action. It is run once for each target.
///
/// Like all behaviour it must depend only on what it is given, or fights will not repeat.
pub trait NativeAction: Send + Sync + 'static {
    /// Asks for what it does.
    fn run(&self, scope: &Scope<'_>, sink: &mut Sink<'_>);

    /// How much of the game's world it touches.
    fn affinity(&self) -> Affinity {
        Affinity::Local
    }
}

/// Something that formulas can ask.
pub trait NativeQuery: Send + Sync + 'static {
    /// The answer. A formula reads none as 0.
    fn answer(&self, scope: &Scope<'_>) -> Option<f32>;
}

/// A part of an effect. `this` is the holder, and state that it sets ends with the instance.
#[allow(unused_variables)]
pub trait NativePart: Send + Sync + 'static {
    /// Runs on each application.
    fn on_apply(&self, scope: &Scope<'_>, sink: &mut Sink<'_>) {}

    /// Runs on each bite of the effect's period.
    fn on_period(&self, scope: &Scope<'_>, sink: &mut Sink<'_>) {}

    /// Runs once, as the instance ends.
    fn on_remove(&self, scope: &Scope<'_>, sink: &mut Sink<'_>) {}
}

/// An element of an ability. `this` is the caster, and state that it sets ends with the ability.
#[allow(unused_variables)]
pub trait NativeElement: Send + Sync + 'static {
    /// Runs as it starts, and once on each tick until it has finished.
    fn poll(&self, scope: &Scope<'_>, ticks_since_start: u32, sink: &mut Sink<'_>)
    -> ElementStatus;

    /// Runs if it is stopped before it has finished.
    fn stop(&self, scope: &Scope<'_>, sink: &mut Sink<'_>) {}
}

/// Where a [`NativeElement`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ElementStatus {
    /// It goes on.
    Running,
    /// It has succeeded.
    Succeeded,
    /// It has failed.
    Failed,
}

/// A stage of a pipeline. What it asks for is dropped if the hit is refused or only previewed.
pub trait NativeStage: Send + Sync + 'static {
    /// Says what becomes of the hit, whose amount as it stands is [`Scope::amount`].
    fn land(&self, scope: &Scope<'_>, sink: &mut Sink<'_>) -> Passage;
}

/// What a [`NativeStage`] does to a hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Passage {
    /// Nothing.
    Pass,
    /// Makes its amount this.
    Amount(f32),
    /// Gives it a tag.
    Mark(TagId),
    /// Ends the pipeline.
    Stop,
    /// Cancels it.
    Cancel,
    /// Refuses it.
    Refuse,
}

/// A trigger, which narrows one kind of signal.
pub trait NativeTrigger: Send + Sync + 'static {
    /// The kind.
    fn listens_to(&self) -> SignalKind;

    /// Whether this one sets it off.
    fn accepts(&self, scope: &Scope<'_>) -> bool;
}

/// A search for an action's targets. The selector's own filters are applied to what it finds.
pub trait NativeSelector: Send + Sync + 'static {
    /// Calls `found` with each, in order.
    fn select(&self, scope: &Scope<'_>, found: &mut dyn FnMut(ActorId));
}

/// Behaviour from another crate, with its arguments.
pub(crate) struct Native<T: ?Sized>(Arc<T>);

/// Behaviour that another crate adds.
#[derive(Schema)]
#[schema(name = "Native")]
struct Call {
    /// Its key.
    key: String,
    /// Its arguments.
    args: Option<Node>,
}

impl<T: ?Sized + 'static> Schema for Native<T> {
    fn shape() -> Shape {
        Call::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let Call { key, args } = match node.as_str() {
            Some(key) => Call { key: key.to_owned(), args: None },
            None => Call::decode(node, cx)?,
        };
        let extensions = Arc::clone(cx.shared::<Arc<Extensions>>());
        let behaviour = extensions.behaviours.get(&(TypeId::of::<T>(), key.clone()));
        let Some(reader) = behaviour.and_then(|it| it.reader.downcast_ref::<Reader<T>>()) else {
            let known = extensions.behaviours.keys().filter(|(kind, _)| *kind == TypeId::of::<T>());
            let known: Vec<_> = known.map(|(_, key)| key.as_str()).collect();
            let help = match known[..] {
                [] => {
                    "load the pack with the game's own build of `scathe`, which has its extensions"
                        .to_owned()
                }
                _ => hint(&key, known),
            };
            return cx.fail(
                Code::UnknownKey,
                node,
                format!("no extension adds `{key}` here"),
                help,
            );
        };
        let args = args.unwrap_or_else(|| Node::new(&node.span, Value::Tuple(None, Vec::new())));
        InFormula::during(false, cx, |cx| cx.descend("args", |cx| reader(&args, cx))).map(Self)
    }
}

impl<T: ?Sized> Deref for Native<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: ?Sized> Clone for Native<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: ?Sized> PartialEq for Native<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T: ?Sized> fmt::Debug for Native<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Native(..)")
    }
}
