"""What the model was given: the parts at a step, the entries behind them, and the records that tools recalled."""
