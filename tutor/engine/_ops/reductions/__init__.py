"""Operations that work along dims: sums, extremes, scans, sorts and searches."""
