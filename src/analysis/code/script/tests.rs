//! The scan on code of any shape.
