mod limits;
mod misfits;
mod rule_files;
mod wrong_rules;
