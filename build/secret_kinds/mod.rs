use std::{error::Error, path::Path};

pub fn generate(_out_dir: &Path) -> Result<(), Box<dyn Error>> {
    Ok(())
}
