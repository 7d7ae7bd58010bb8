//! What each element of `pyro` does, seen on the model.

mod blasts;
mod choosing;
mod fire;
mod lab;
mod matter;
