# Model-written frames. The numbers a, b and c are drawn from the ranges. A step's result is x, then y.
boxes:
  question: A shop has {a} boxes of {b} pencils and sells {c} pencils. How many pencils are left?
  ranges: {a: [6, 9], b: [7, 10], c: [11, 19]}
  steps: [[Pencils at first, a * b], [Pencils left, x - c]]
tickets:
  question: A class buys {a} tickets at {b} dollars each and pays {c} dollars for the bus. What is the total cost?
  ranges: {a: [14, 25], b: [8, 12], c: [40, 90]}
  steps: [[Cost of the tickets, a * b], [Total cost, x + c]]
laps:
  question: A runner does {a} laps each morning and {b} each evening. How many laps is that in {c} days?
  ranges: {a: [8, 15], b: [7, 14], c: [3, 6]}
  steps: [[Laps in a day, a + b], [Laps in all, x * c]]
savings:
  question: A worker earns {a} dollars a day and spends {b} of them. How much is saved in {c} days?
  ranges: {a: [70, 95], b: [25, 45], c: [5, 9]}
  steps: [[Saved in a day, a - b], [Saved in all, x * c]]
train:
  question: A train carries {a} people. At a station {b} get off and {c} get on. How many are on it now?
  ranges: {a: [220, 380], b: [35, 85], c: [21, 69]}
  steps: [[After some get off, a - b], [After more get on, x + c]]
crates:
  question: A van holds {a} crates, each with {b} trays of {c} eggs. How many eggs does it hold?
  ranges: {a: [4, 8], b: [5, 7], c: [12, 18]}
  steps: [[Trays in the van, a * b], [Eggs in the van, x * c]]
book:
  question: A book has {a} pages. A reader reads {b} pages a day for {c} days. How many pages are left?
  ranges: {a: [310, 420], b: [22, 29], c: [5, 7]}
  steps: [[Pages read, b * c], [Pages left, a - x]]
change:
  question: A customer pays with {a} dollars for a lamp at {b} dollars and a rug at {c} dollars. What is the change?
  ranges: {a: [100, 100], b: [17, 34], c: [26, 45]}
  steps: [[Cost of both, b + c], [Change, a - x]]
