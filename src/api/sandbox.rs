//! The part of the Guard that makes sandbox profiles.
