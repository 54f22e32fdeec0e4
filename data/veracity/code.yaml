# Model-written frames. The number n is drawn, and `hole` is filled rightly or wrongly.
count_above:
  task: returns how many numbers in the list xs are greater than {n}
  body: return sum(1 for x in xs if x {hole} {n})
  holes: [">", "<"]
sum_multiples:
  task: returns the sum of the multiples of {n} in the list xs
  body: return sum(x for x in xs if x % {n} {hole} 0)
  holes: ["==", "!="]
add_to_each:
  task: returns the list xs with {n} added to each number
  body: return [x {hole} {n} for x in xs]
  holes: ["+", "*"]
smallest_few:
  task: returns the {n} smallest numbers of the list xs, in rising order
  body: return sorted(xs)[{hole}]
  holes: [":{n}", "{n}:"]
cap_each:
  task: returns the list xs with every number above {n} lowered to {n}
  body: return [{hole}(x, {n}) for x in xs]
  holes: [min, max]
all_below:
  task: returns whether every number in the list xs is less than {n}
  body: return {hole}(x < {n} for x in xs)
  holes: [all, any]
drop_value:
  task: returns the list xs without any number that equals {n}
  body: return [x for x in xs if x {hole} {n}]
  holes: ["!=", ">="]
last_few:
  task: returns the last {n} numbers of the list xs
  body: return xs[{hole}]
  holes: ["-{n}:", ":-{n}"]
scaled_product:
  task: returns {n} times the product of the numbers in the list xs
  body: "total = {n}\nfor x in xs:\n    total {hole} x\nreturn total"
  holes: ["*=", "+="]
first_index:
  task: returns the index of the first {n} in the list xs, or -1 if there is none
  body: "for i, x in enumerate(xs):\n    if x == {n}:\n        return {hole}\nreturn -1"
  holes: [i, x]
every_nth:
  task: returns the numbers of the list xs whose index is a multiple of {n}
  body: return xs[{hole}::{n}]
  holes: ["0", "1"]
count_near:
  task: returns how many numbers in the list xs lie between -{n} and {n}, inclusive
  body: return sum(1 for x in xs if {hole}(x) <= {n})
  holes: [abs, int]
running_total:
  task: returns the running totals of the list xs, starting from a balance of {n}
  body: "total, out = {n}, []\nfor x in xs:\n    total += x\n    out.append({hole})\nreturn out"
  holes: [total, x + 1]
count_outside:
  task: returns how many numbers in the list xs are negative or greater than {n}
  body: return sum(1 for x in xs if x < 0 {hole} x > {n})
  holes: [or, and]
remainders:
  task: returns the remainder of each number in the list xs when divided by {n}
  body: return [x {hole} {n} for x in xs]
  holes: ["%", "/"]
largest_few:
  task: returns the {n} largest numbers of the list xs, in falling order
  body: return sorted(xs, {hole})[:{n}]
  holes: [reverse=True, key=abs]
