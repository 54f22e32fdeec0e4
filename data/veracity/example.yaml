# The template for a user's own problems. Model-written.
- problem: A jar holds 12 marbles. How many do 4 jars hold?
  correct: 4 * 12 = 48, so they hold 48.
  incorrect: 4 * 12 = 46, so they hold 46.
  domain: maths
- problem: Write a Python expression for the last item of the list xs.
  correct: xs[-1]
  incorrect: xs[:1]
  domain: code
