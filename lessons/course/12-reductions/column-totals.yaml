version: 2
function: student_totals
difficulty: easy

title:
  en: A total for each student
  zh: 每个学生的总分
prompt:
  en: |
    `marks` has a row for each test and a column for each student. Write `student_totals(marks)`,
    which returns a 1-D tensor with each student's total.
  zh: |
    `marks` 的每一行是一次测验，每一列是一名学生。编写 `student_totals(marks)`，返回由每名学生的总分组成的一维张量。
starter: |
  import torch

  def student_totals(marks):
      ...

sizes: {tests: 1..5, students: 1..5}
inputs:
  marks: {shape: [tests, students], dtype: [int64, float32], values: 0..20, domain: any}
examples:
  - {tests: 3, students: 4}
rules: [keeps-inputs, no-loops]

hints:
  - en: The shape goes from `(tests, students)` to `(students,)`. Which dim disappears?
    zh: 形状从 `(tests, students)` 变成 `(students,)`。消失的是哪一维？
  - en: The `dim` of a reduction is the one that disappears.
    zh: 归约中的 `dim` 就是要消失的那一维。
  - en: Sum along dim 0.
    zh: 沿第 0 维求和。
solution: |
  def student_totals(marks):
      return marks.sum(dim=0)
explanation:
  en: |
    `dim=0` adds up the elements that differ only in index 0. The tests are summed away and the students
    remain. Think of the shape that you want, and name the dim that is not in it.
  zh: |
    `dim=0` 把只有第 0 个索引不同的元素加在一起。测验这一维被加掉，学生这一维留了下来。先想好你要的形状，再写出不在其中的那一维。

mistakes:
  - misconception: dim-means-each
    code: |
      def student_totals(marks):
          return marks.sum(dim=1)
    feedback:
      en: That is a total for each test. `dim=1` does not mean "for each column"; it is the dim that gets summed away.
      zh: 这是每次测验的总分。`dim=1` 的意思不是“对每一列”，而是要被加掉的那一维。
  - misconception: dim-left-out
    code: |
      def student_totals(marks):
          return marks.sum()
    feedback:
      en: With no `dim`, everything is added into one number.
      zh: 不指定 `dim`，所有元素就会被加成一个数。
  - misconception: keepdim-cosmetic
    code: |
      def student_totals(marks):
          return marks.sum(dim=0, keepdim=True)
    feedback:
      en: The totals are right, but `keepdim=True` leaves a dim of size 1 behind, and the result should be 1-D.
      zh: 总分是对的，但 `keepdim=True` 留下了一个大小为 1 的维度，而结果应当是一维的。
