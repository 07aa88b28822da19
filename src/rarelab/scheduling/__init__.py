"""Where the time goes: the budget, cost estimates, the scheduler and the executors."""
