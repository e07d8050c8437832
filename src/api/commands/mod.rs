//! The commands behind the model tools, the terminal and the slash commands.
