//! `replay2048-analysis` 1.0.0.

use std::fmt::{Debug, Display};

use replay2048_analysis::{
    Assessment, Cost, Engine, Grade, Judgement, Outlook, Review, SUSPICIOUS_LUCK, luck,
};
use replay2048_core::{Board, Direction, Log};

use crate::AutoTraits;

const _: f64 = SUSPICIOUS_LUCK;
const _: fn(&Log) -> f64 = luck;

implements!(Assessment: AutoTraits + Clone + Copy + Debug + PartialEq);
const _: fn(&Assessment) -> Option<Direction> = Assessment::best;
const _: fn(&Assessment, Direction) -> Option<Outlook> = Assessment::outlook;
const _: fn(&Assessment) -> bool = Assessment::is_beyond_strength;

implements!(Cost: AutoTraits + Clone + Copy + Debug + Display + PartialEq);
field!(Cost, points: Option<f32>);
field!(Cost, risk: f32);
field!(Cost, loss: f32);

implements!(Engine: AutoTraits + Clone + Debug + Default);
const _: u8 = Engine::DEFAULT_DEPTH;
const _: u8 = Engine::MAX_DEPTH;
const _: fn(u8) -> Option<Engine> = Engine::with_depth;
const _: fn(&Engine) -> u8 = Engine::depth;
const _: fn(&mut Engine, &Board) -> Assessment = Engine::assess;
const _: fn(&mut Engine, &Board, Direction) -> Option<Judgement> = Engine::judge;

implements!(Grade: AutoTraits + Clone + Copy + Debug + Display + Eq + Ord + PartialEq + PartialOrd);
const _: () = assert!(Grade::Inaccuracy as u8 == 0);
const _: () = assert!(Grade::Mistake as u8 == 1);
const _: () = assert!(Grade::Blunder as u8 == 2);
const _: fn(Grade) -> &'static str = Grade::symbol;

implements!(Judgement: AutoTraits + Clone + Copy + Debug + PartialEq);
const _: fn(&Judgement) -> Direction = Judgement::played;
const _: fn(&Judgement) -> Direction = Judgement::best;
const _: fn(&Judgement) -> &Assessment = Judgement::assessment;
const _: fn(&Judgement) -> Outlook = Judgement::outlook;
const _: fn(&Judgement) -> bool = Judgement::is_forced;
const _: fn(&Judgement) -> Cost = Judgement::cost;
const _: fn(&Judgement) -> Option<Grade> = Judgement::grade;

implements!(Outlook: AutoTraits + Clone + Copy + Debug + PartialEq);
field!(Outlook, points: Option<f32>);
field!(Outlook, risk: f32);

implements!(Review: AutoTraits + Clone + Debug + Default + PartialEq);
fn call_review_of(log: &Log, engine: &Engine, on_move: impl Fn() + Sync) -> Review {
    Review::of(log, engine, on_move)
}
const _: fn(&mut Review, Judgement) = Review::push;
const _: fn(&Review) -> &[Judgement] = Review::judgements;
fn call_review_marks(this: &Review) -> impl Iterator<Item = (usize, &Judgement)> + Send + Sync {
    Review::marks(this)
}
const _: fn(&Review) -> Option<f64> = Review::accuracy;
const _: fn(&Review) -> Option<usize> = Review::turning_point;
