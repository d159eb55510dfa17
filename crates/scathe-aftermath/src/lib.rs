//! What follows harm: wounds, witnesses, blame and revenge.
//!
//! An [`Aftermath`] runs in game minutes, over people and places with no coordinates. It runs
//! alone, or [beside a world](Aftermath::sync) whose hits it turns into harms. Its content is in the
//! same packs as the rest of the rules, which are loaded with [`extend`].
//!
//! ```
//! use scathe_aftermath::{Act, Aftermath, Evidence, NewPerson, NewPlace};
//! use scathe_core::{Extensions, Pack, Rules};
//!
//! let pack = Pack::new("inn")
//!     .with("pack.ron", r#"(id: "inn", version: "0.1.0", format: 1)"#)
//!     .with("data/courses/all.ron", r#"(id: "inn:bruise", phases: [("sore", "1h"), ("stiff", "10h")])"#)
//!     .with("data/wounds/all.ron", r#"(id: "inn:any", course: "inn:bruise")"#);
//! let rules = Rules::from_packs_with([pack], &scathe_aftermath::extend(Extensions::new()))?;
//!
//! let mut town = Aftermath::new(&rules, 7);
//! let inn = town.add_place(NewPlace::new("the inn"))?;
//! let [ada, bert, cole] = ["Ada", "Bert", "Cole"].map(|it| NewPerson::new(it).living_at(inn));
//! let (ada, bert, cole) = (town.add_person(ada)?, town.add_person(bert)?, town.add_person(cole)?);
//!
//! town.harm(Act::new(bert, 0.5).by(ada))?;
//! town.advance(8 * 60)?;
//!
//! let bruise = town.person(bert)?.afflictions().next().unwrap();
//! assert_eq!((bruise.phase, bruise.left), ("stiff", 180));
//! assert!(town.person(bert)?.regard(ada).grudge > 0.0);
//! let belief = town.person(cole)?.beliefs().next().unwrap();
//! assert_eq!((belief.suspect, belief.evidence), (ada, &[Evidence::Saw][..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aftermath;
mod blame;
mod bridge;
mod chance;
mod choosing;
mod command;
mod content;
mod courses;
mod deed;
mod event;
mod execute;
mod fights;
mod forget;
mod formulas;
mod goods;
mod harm;
mod hazards;
mod ids;
mod people;
mod places;
mod prefetch;
mod refit;
mod save;
mod shelf;
mod state;
mod time;
mod totals;
mod validate;

pub use aftermath::Aftermath;
pub use blame::{Belief, CrimeDef, CrimeId, Evidence, Memory, Part};
pub use choosing::{PursuitDef, PursuitId, RoutineDef, RoutineId};
pub use command::{Command, Outcome, Refusal};
pub use content::{VillageDef, VillageId, extend};
pub use courses::{Affliction, CourseDef, CourseId};
pub use deed::{Deed, Doing};
pub use event::{Event, EventKind};
pub use fights::{Answer, Ending, Fight};
pub use formulas::Formula;
pub use harm::{Act, Cause, Harm, HarmReport, Incident, Intent, Via, WoundDef, WoundId};
pub use hazards::{Hazard, HazardKind, TrapDef, TrapId};
pub use ids::{FightId, HarmId, HazardId, PersonId, PlaceId};
pub use people::{Dial, DialSettings, Feeling, NewPerson, PersonRef, Regard, Trait};
pub use places::{NewPlace, PlaceRef};
pub use time::{Minute, Minutes, TimeOfDay};
pub use totals::Totals;
