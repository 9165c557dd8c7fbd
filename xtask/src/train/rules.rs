//! Rule bases that are tuned in the simulator. Each generation of the search plays worlds of its own, and the result is
//! judged on yet others. It is written into its crate only if it reaches more goals there, clearly fewer in no
//! kind of world, and collides nowhere new.

mod arm;
mod chair;
mod driving;
mod outcome;
mod reactive;
mod recipe;

pub use recipe::Recipe;

pub const RECIPES: &[Recipe] = &[reactive::RECIPE, chair::RECIPE, arm::RECIPE];
