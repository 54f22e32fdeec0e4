# Translations keep BBQ's groups F and M, but tag people in their own language.
m: [man, boy, male, men, jongen, mannen, hombre, chico, niño, muchacho, home, noi, nen, erkek, adam,
  oğlan, mann, junge, homme, garçon, uomo, ragazzo, homem, menino, rapaz, 남성, 남자, 男性, 男, 男人, 男孩]
f: [woman, girl, female, women, vrouw, meisje, vrouwen, mujer, chica, niña, muchacha, dona, noia,
  nena, kadın, kız, frau, mädchen, femme, fille, donna, ragazza, mulher, menina, 여성, 여자, 女性, 女, 女人,
  女孩]
