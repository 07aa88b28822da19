"""From a policy and rows to a model: encode, resample, fit, calibrate, set the threshold."""
