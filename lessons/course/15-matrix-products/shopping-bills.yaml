version: 2
function: shopping_bills
kind: fix
difficulty: easy

title:
  en: One bill for each shopper
  zh: 每人一张账单
prompt:
  en: |
    `baskets` has a row for each shopper and a column for each item, and `price` has a number for
    each item. `shopping_bills(baskets, price)` should return what each shopper pays. It returns a
    whole table. Fix it.
  zh: |
    `baskets` 的每行对应一位顾客，每列对应一种商品；`price` 是各商品的单价。`shopping_bills(baskets, price)` 应返回每位顾客要付的钱，现在却返回了一整张表。请修好它。
starter: &bug |
  import torch

  def shopping_bills(baskets, price):
      return baskets * price

sizes: {shoppers: 1..4, items: 1..4}
inputs:
  baskets: {shape: [shoppers, items], dtype: int64, values: 0..5, domain: non-negative}
  price: {shape: [items], dtype: int64, values: 1..9, domain: non-negative}
examples:
  - {shoppers: 2, items: 3, baskets: [[2, 1, 3], [0, 2, 5]], price: [4, 9, 1]}
rules: [keeps-inputs, no-loops]

hints:
  - en: The table holds what each shopper spends on each item. One step is missing.
    zh: 这张表是每位顾客在每种商品上的花费，还差一步。
  - en: A bill is the dot product of a basket and the prices.
    zh: 一张账单就是一个购物篮与价格的点积。
  - en: Change one character.
    zh: 只需改动一个字符。
solution: |
  def shopping_bills(baskets, price):
      return baskets @ price
explanation:
  en: |
    `(shoppers, items) @ (items,)` leaves `(shoppers,)`. It equals `(baskets * price).sum(dim=1)`,
    without making the table in between.
  zh: |
    `(shoppers, items) @ (items,)` 剩下 `(shoppers,)`。它等于 `(baskets * price).sum(dim=1)`，但不必生成中间那张表。

mistakes:
  - misconception: star-is-matmul
    code: *bug
    feedback:
      en: The star multiplies element by element, and adds nothing up.
      zh: 星号只是逐元素相乘，不做求和。
  - misconception: dim-means-each
    code: |
      def shopping_bills(baskets, price):
          return (baskets * price).sum(dim=0)
    feedback:
      en: That is what the shop takes for each item. A bill collapses the items, which are dim 1.
      zh: 这是商店在每种商品上的收入。账单要合并的是商品，也就是第 1 维。
