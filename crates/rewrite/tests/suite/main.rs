mod limits;
mod rule_files;
mod wrong_rules;
