//! The part of the Guard that filters what reaches the model.
