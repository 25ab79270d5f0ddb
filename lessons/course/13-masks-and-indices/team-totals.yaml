version: 2
function: team_totals
kind: fix
difficulty: medium

title:
  en: The points that went missing
  zh: 不翼而飞的得分
prompt:
  en: |
    Player `i` plays for team `team[i]` and has scored `points[i]`. `team_totals(team, points, n)`
    should return the totals of teams 0 to `n - 1`. It is right only while no team has two players.
    Fix it.
  zh: |
    第 `i` 名球员属于 `team[i]` 队，得了 `points[i]` 分。`team_totals(team, points, n)` 应返回 0 到 `n - 1` 各队的总分。可只要某队有两名球员，结果就不对。请修好它。
starter: &bug |
  import torch

  def team_totals(team, points, n):
      totals = torch.zeros(n, dtype=torch.int64)
      totals[team] += points
      return totals

sizes: {players: 1..7, teams: 2..4}
inputs:
  team: {shape: [players], dtype: int64, values: 0..teams - 1, domain: values}
  points: {shape: [players], dtype: int64, values: 1..9, domain: any}
  n: teams..teams
examples:
  - {players: 5, teams: 3, n: 3, team: [0, 2, 0, 0, 2], points: [4, 7, 1, 3, 2]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Follow `+=` through its three steps, which are read, add and write back.
    zh: 把 `+=` 拆成三步来看：读出、相加、写回。
  - en: When several writes go to one slot, only one survives. You need an operation that adds as it writes.
    zh: 多次写入同一个槽位，只有一次能留下。你需要一个边写边加的操作。
  - en: Return `totals.scatter_add(0, index, values)`, with the right index and values.
    zh: 返回 `totals.scatter_add(0, index, values)`，填上合适的索引和数值。
solution: |
  def team_totals(team, points, n):
      totals = torch.zeros(n, dtype=torch.int64)
      return totals.scatter_add(0, team, points)
explanation:
  en: |
    `scatter_add` adds `points[i]` to `totals[team[i]]` for every `i`, repeats included. It is the
    tensor way to group by a key and sum.
  zh: |
    `scatter_add` 对每个 `i` 都把 `points[i]` 加到 `totals[team[i]]` 上，重复的索引也不例外。这就是用张量做“分组求和”的办法。

mistakes:
  - misconception: repeated-indices-add
    code: *bug
    feedback:
      en: Players of one team overwrite each other, so only one of them counts. Use an operation that accumulates.
      zh: 同一队的球员互相覆盖，最后只算上了一个人。请改用会累加的操作。
  - misconception: methods-mutate
    code: |
      def team_totals(team, points, n):
          totals = torch.zeros(n, dtype=torch.int64)
          totals.scatter_add(0, team, points)
          return totals
    feedback:
      en: Without an underscore, `scatter_add` returns a new tensor. Return that, or use `scatter_add_`.
      zh: 不带下划线的 `scatter_add` 返回的是新张量。请返回它，或者改用 `scatter_add_`。
