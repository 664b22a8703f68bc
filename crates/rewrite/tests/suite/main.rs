mod limits;
mod rule_files;
