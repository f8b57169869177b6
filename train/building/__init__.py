"""Makes a prepared data set, as in section 3 and appendix A of the Qc-TextCap paper."""
