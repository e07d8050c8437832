//! Writes, the clock and other programs: what the Keeper has and the Guard lacks.
