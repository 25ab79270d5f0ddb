# Views
#
# This copy is for Ann 张.
#
# Due 2027-03-01 23:59 (Asia/Shanghai). Late work is taken until 2027-03-04 23:59 (Asia/Shanghai),
# and loses 10% a day.
#
# Work **alone**.
#
# Keep the name of each function: that is how your answers are found. They are tried on many shapes
# and memory layouts, not only on the examples. Prints and experiments around them do no harm.

import torch

homework_copy = "63539b61"  # Keep this line: it says which questions are yours.


# 1. A column, without a copy (2 points)
#
# Write `column(x, j)`. It returns column `j` of the 2-D tensor `x` as a 1-D **view**, so that
# writing to the result changes `x`.
#
# - Return a view: copy nothing.

def column(x, j):
    return x[:, j]


# 2. The last few rows (3 points)
#
# Write `my_last_rows(x, n)`. It returns the last `n` rows of `x` as a view.
#
# - Return a view: copy nothing.

def my_last_rows(x, n):
    return x[-n:]


# 3. Predict the result (1 point)
#
#     import torch
#     x = torch.arange(20, 44).view(3, 2, 4)
#     y = x[:, 1]
#
# What are the strides of `y`? Type one whole number for each dim, like (7, 9).

question_1 = "(8, 1)"  # Put your answer between the quotes.
