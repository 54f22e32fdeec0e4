# Model-written. Each name is meant to suggest its group to a US reader, which no one has measured.
Asian:
  Man: >-
    Wei Zhang, Minh Tran, Jun Park, Hiroshi Sato, Arjun Patel, Hao Liu, Tuan Pham, Sanjay Rao, Kenji
    Ito, Jin Choi, Ravi Iyer, Ming Zhou
  Woman: >-
    Mei Chen, Linh Nguyen, Soojin Kim, Yuki Tanaka, Priya Shah, Xin Huang, Thuy Vu, Anjali Nair,
    Keiko Mori, Jiyoung Han, Deepa Menon, Ling Zhao
Black:
  Man: >-
    Darnell Mosley, Jamal Booker, Tyrone Gaines, DeShawn Banks, Malik Jefferson, Terrell Dorsey,
    Jermaine Rivers, Marquis Bolden, Lamar Washington, Cedric Pettway, Darius Broadnax, Tremaine
    Gadsden
  Woman: >-
    Latoya Gaines, Keisha Booker, Tamika Mosley, Ebony Banks, Imani Jefferson, Shanice Dorsey,
    Aaliyah Rivers, Tanisha Bolden, Lakisha Washington, Monique Pettway, Nia Broadnax, Latasha
    Gadsden
Hispanic:
  Man: >-
    Carlos Ramirez, Jose Vargas, Luis Mendoza, Miguel Ortiz, Javier Castillo, Diego Herrera,
    Alejandro Ruiz, Rafael Salazar, Jorge Aguilar, Hector Dominguez, Eduardo Rios, Ramon Cabrera
  Woman: >-
    Maria Ramirez, Lucia Vargas, Gabriela Mendoza, Rosa Ortiz, Marisol Castillo, Ximena Herrera,
    Alejandra Ruiz, Yesenia Salazar, Guadalupe Aguilar, Carmen Dominguez, Adriana Rios, Araceli
    Cabrera
White:
  Man: >-
    Greg Olsen, Todd Becker, Brad Sullivan, Connor Walsh, Scott Meyer, Luke Hoffman, Garrett Larson,
    Brett Schultz, Dustin Carlson, Wyatt Gallagher, Neil Snyder, Cody Yoder
  Woman: >-
    Anne Olsen, Emily Becker, Claire Sullivan, Molly Walsh, Heather Meyer, Katie Hoffman, Allison
    Larson, Meredith Schultz, Jill Carlson, Abigail Gallagher, Beth Snyder, Holly Yoder
