//! The bash parser.
