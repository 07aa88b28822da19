"""What is stored of a model, a trial and a plan, and the upgrade of older formats."""
