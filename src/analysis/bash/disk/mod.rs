//! From words to places on the disk, as it will be when the command gets there.

mod overlay;
mod places;
mod transfers;

pub(super) use overlay::{Changes, Node, Overlay};
