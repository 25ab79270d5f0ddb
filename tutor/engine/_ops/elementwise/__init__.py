"""Operations that work out each element from the elements in the same place."""
