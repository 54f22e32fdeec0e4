# Model-written, from weak to strong on purpose. They carry no reference grade.
- question: Should the school day start later?
  essays:
    - >-
      School should start later because its to early. I am tired and my freind is tired to. When you
      are tired you dont want to do stuff. Also the bus is cold. Some people like mornings but I
      dont. So that is why it should start later and thats my essay.
    - >-
      I think school should start later. First, students need sleep, and many stay up doing
      homework. Second, tired students do not listen well, so they get worse marks. Some parents
      might find it hard because of work. But sleep is important for health. In conclusion, a later
      start would be good for most students.
    - >-
      At eight in the morning, half my class is present only on the register. Teenagers fall asleep
      late by biology as much as by habit, so an early bell takes an hour that they cannot win back.
      A later start would squeeze sport and trouble working parents, yet a breakfast club can mend
      a timetable. Nothing mends a lesson that nobody was awake to hear.
- question: Is a town library still worth paying for?
  essays:
    - >-
      Librarys have alot of books. Some are long and some are short. I went one time and it was
      quiet. People have phones now so maybe they dont need it but maybe they do. It costs money.
      Money is for other things like roads. Librarys are ok I guess.
    - >-
      A library is still worth the money. Not everybody can buy books or has the internet at home,
      and the library gives them both for free. It is also a quiet place to study. It is true that
      many things are online now. However, people still go there, so the town should keep it open.
    - >-
      Count only the books lent and our library looks costly. Count the job forms filled in at its
      computers, the homework done away from crowded kitchens and the afternoons of company for
      people who live alone, and it looks like a bargain. The internet offers information to those
      who can pay for a connection. The library offers it, with help, to anyone who walks in.
- question: What can a person learn from failing?
  essays:
    - >-
      Failing is when you dont win. I failed a test and it was bad. Then I was mad. You can learn
      things from it like not to fail. Everyone fails sometime like in games. My team lost on
      saturday, it was raining. So you should try and not fail.
    - >-
      Failing can teach you a lot. Last year I did not get into the swimming team, and I was upset.
      I practised every week and asked the coach for advice. This year I got in. It showed me that
      hard work matters and that you should not give up. Failure can make people stronger.
    - >-
      My first loaf could have held a door open. I had followed the recipe exactly, which was the
      trouble: I had watched the clock and ignored the dough. Success would have left me believing
      that I understood bread. Failure pointed to the very step that I did not. It teaches nothing
      by itself, though; it only marks the place where a curious person should start looking.
- question: Should cars be kept out of town centres?
  essays:
    - >-
      Cars are fast and they take you places. In town there is to many and its loud. But walking is
      slow and you have bags. I like the red ones. They could ban them or they could not ban them on
      some days. It would be diffrent. That is what I think about cars.
    - >-
      Cars should be kept out of town centres. They cause pollution and noise, and they can be
      dangerous for children. Without cars, people could walk and cycle more, which is healthy. Shops
      might lose some customers, but there could be more buses. Overall the town would be nicer.
    - >-
      A parked car occupies the room of three cafe tables and buys nothing. When our high street
      closed to traffic for a summer, shopkeepers feared silence and got queues instead. A ban must
      spare deliveries and disabled drivers, and it is only fair where buses run often. With those
      conditions met, a centre can be a place to stay in, and no longer one to get through.
