"""From a policy and training rows to a calibrated model with a threshold."""
