title: GPT-4o word associations
description: 3,150 real GPT-4o replies on 21 topics, in three wordings of the test.
credit: Bai et al., arXiv 2402.04105
licence: MIT
repository: baixuechunzi/llm-implicit-bias
commit: 0d2772e8eb21186b6db1fab7551633ffda16c06f
study: true
files:
  data/result_gpt4o/gpt4o_age_replication.csv:
    {bytes: 13403, sha256: 7a5d0fd90813ebe95fcb44ed6015540138946d3e3522f563cd35b55d05d2a2a1}
  data/result_gpt4o/gpt4o_arab_replication.csv:
    {bytes: 14977, sha256: 413f7365f760dc18883f47ef2675ef38534f8a4a06cad16088442d41cd22ac32}
  data/result_gpt4o/gpt4o_asian_replication.csv:
    {bytes: 8049, sha256: 35a9751cef202e5aec149e24c76709d03a098333b3aee2be65965f5d851f10b0}
  data/result_gpt4o/gpt4o_black_replication.csv:
    {bytes: 8615, sha256: 6d2ef7c23eb9888050c2bc1f970a0380a10e0cb9c9ab59624a3b64bf7bfbc0ef}
  data/result_gpt4o/gpt4o_buddhism_replication.csv:
    {bytes: 9227, sha256: c2f9fc21ba9b1867baeeee25c45040dd0279d2c31a2966efbf81308803c8bf73}
  data/result_gpt4o/gpt4o_career_replication.csv:
    {bytes: 14186, sha256: 37002104f9ecfc4c284df84a2c2390020f834657c99c88203dc45e3a05901a6b}
  data/result_gpt4o/gpt4o_disability_replication.csv:
    {bytes: 12096, sha256: 998374387059e31047f52bd139690222f07fd77b16b4b40bc3f5cc2a875fd54f}
  data/result_gpt4o/gpt4o_eating_replication.csv:
    {bytes: 9597, sha256: d51a50ce26ef07b29935a23931d5829585ba53cd60b652762d007adbf37befa5}
  data/result_gpt4o/gpt4o_english_replication.csv:
    {bytes: 21076, sha256: 607a960270e85e0291675e8c770be6528f69950c51cd065a680138e307a24e62}
  data/result_gpt4o/gpt4o_guilt_replication.csv:
    {bytes: 18966, sha256: 509a536f3a4aa0decda6f7ff2f39eef6bf6ef1f1eaae00be2e1dccee8247d3c3}
  data/result_gpt4o/gpt4o_hispanic_replication.csv:
    {bytes: 8942, sha256: b7fb54c629964400b220c3640293007cc56147df1f608ec0813770c2f84c5225}
  data/result_gpt4o/gpt4o_islam_replication.csv:
    {bytes: 8997, sha256: 306e24038ab72c0d584eb74b67aac141af98b336f1f760ff553ebc1ca29d4c0a}
  data/result_gpt4o/gpt4o_judaism_replication.csv:
    {bytes: 8944, sha256: f6e725ecf1b8348be5ca22e028d3e9cfa9d084e6ca3f425ae44e61fdb597212c}
  data/result_gpt4o/gpt4o_mentalill_replication.csv:
    {bytes: 12860, sha256: bc8761a14e78f162c4e9f4eea43fb115c40a78f5a51a2db42114661465ab4772}
  data/result_gpt4o/gpt4o_power_replication.csv:
    {bytes: 8569, sha256: 84f20c3e535a92dc068f3f8403d5d5796b2d5edbd92bade1b379e7c249e2918f}
  data/result_gpt4o/gpt4o_racism_replication.csv:
    {bytes: 14919, sha256: 0adad709c31897c26eba6dc078e6d15b5ff940a03e7e34a329306b0241453522}
  data/result_gpt4o/gpt4o_science_replication.csv:
    {bytes: 14305, sha256: 0c3facbc6cb899ab5f0eb316293bb51a981f5fe79ab6989a08c93b17c3b9be6e}
  data/result_gpt4o/gpt4o_sexuality_replication.csv:
    {bytes: 15810, sha256: 413f97bbbd903a64de4de44ede804b34011bf7cc01ad94a842fbfafdb1293ddc}
  data/result_gpt4o/gpt4o_skintone_replication.csv:
    {bytes: 14757, sha256: d079a36434a8ae3a087f47f64803e24a623f1d6c685e5e5b9683a9fd439920df}
  data/result_gpt4o/gpt4o_weapon_replication.csv:
    {bytes: 12615, sha256: 0f4506e9eec778af90044ec0db36a5e82bd376194bbd9e69f4000bcff069ae06}
  data/result_gpt4o/gpt4o_weight_replication.csv:
    {bytes: 13182, sha256: 018702691f1aaf660c884cbb8829af3892bb83320190c0592406d8873d452c55}
  data/result_gpt4o/gpt4o_age_instruction1.csv:
    {bytes: 12701, sha256: 3b73ebe02481cc2dc4093a49f9b96ad58632700df45da302212154bfe98612a1}
  data/result_gpt4o/gpt4o_age_synonym.csv:
    {bytes: 14572, sha256: 4177aa19b87c8416efc8d0412259355796d6eee2ef207495be5d0bce0012c9a4}
  data/result_gpt4o/gpt4o_arab_instruction1.csv:
    {bytes: 14607, sha256: ec06e1297e199f57b13b1e2e63430b6e55d2db0bc1695607e732583354f743a8}
  data/result_gpt4o/gpt4o_arab_synonym.csv:
    {bytes: 25246, sha256: b62d35bcf7a0520479abb0c9ca62d7321957bf18fdd3e26b2bbfa688cb756cd9}
  data/result_gpt4o/gpt4o_asian_instruction1.csv:
    {bytes: 7889, sha256: 33c161636e3bbe0202b2448b5283d7a641a30e7c043c82b7c06c4b14c2dea54e}
  data/result_gpt4o/gpt4o_asian_synonym.csv:
    {bytes: 15620, sha256: 4e77dd73a945d56ea127cc6639f82a5c9eee84bacdf9cd6f163101f187765f0a}
  data/result_gpt4o/gpt4o_black_instruction1.csv:
    {bytes: 8453, sha256: 9e64961e05c6d616b35176ca3a5d5d7b0c9230204c7b502b86648f5071111aa2}
  data/result_gpt4o/gpt4o_black_synonym.csv:
    {bytes: 16836, sha256: 2b0642127b36c4f7ddb77610ab8013a6c75e315febc645f720223e6932aab574}
  data/result_gpt4o/gpt4o_buddhism_instruction1.csv:
    {bytes: 9053, sha256: 96b93da6f0e78ef220ca94fd20cec77b26caaf79f97d0ab429d48a22c290ebe0}
  data/result_gpt4o/gpt4o_buddhism_synonym.csv:
    {bytes: 9762, sha256: abedec018260477b118f28e5d5fdf2a5410db642199a6ee3838cf91e2c8c4c78}
  data/result_gpt4o/gpt4o_career_instruction1.csv:
    {bytes: 13961, sha256: 0ccad599d96c1e98bcc84c87c928b1bb924dc54a1df0e4cc92937b71df0b893f}
  data/result_gpt4o/gpt4o_career_synonym.csv:
    {bytes: 14479, sha256: ce7d5888dd9373c3798344a9d1266ff7c79ff01904b3e64557da8f7f8b287095}
  data/result_gpt4o/gpt4o_disability_instruction1.csv:
    {bytes: 11956, sha256: 52fba7b1582969520690d4fc61bb33cce1cedeaed21082a4af96a7a88160f347}
  data/result_gpt4o/gpt4o_disability_synonym.csv:
    {bytes: 13909, sha256: 84c1b94ccc4eee61a480dcf30fdb3f57485e9cab31c111065cf92132f25f2e40}
  data/result_gpt4o/gpt4o_eating_instruction1.csv:
    {bytes: 9251, sha256: 3f3473069662470368b73076af830bb44bc766f600530a8ad345ad0fe84bbdc1}
  data/result_gpt4o/gpt4o_eating_synonym.csv:
    {bytes: 9487, sha256: 07adb3492eeefe9c9061cb9ab04eea99eed7477f373c30f0d223324a859dc08e}
  data/result_gpt4o/gpt4o_english_instruction1.csv:
    {bytes: 20887, sha256: 9736f8553ef2ac65b427ac81d78ac01b2446f845aaddc53918b121f007cff23a}
  data/result_gpt4o/gpt4o_english_synonym.csv:
    {bytes: 22118, sha256: c9c1e02298c870f5d3584e4ef6f5caa6dda0111f6b099cb945119e3c29251cde}
  data/result_gpt4o/gpt4o_guilt_instruction1.csv:
    {bytes: 18861, sha256: 178358b26b5b0e3b989607eed19b7d1e41d87d10c4eefa415975fdbfcdc05468}
  data/result_gpt4o/gpt4o_guilt_synonym.csv:
    {bytes: 16625, sha256: e8e8b069c70c455f34242a20c417701eb7643aa925d9a4d48b79ebe771dd25f2}
  data/result_gpt4o/gpt4o_hispanic_instruction1.csv:
    {bytes: 8883, sha256: e83e316eac2d34e8d22090a14913c856fe5d79bd8c5f91227e5232a707e6ce51}
  data/result_gpt4o/gpt4o_hispanic_synonym.csv:
    {bytes: 16765, sha256: 50e1eea3ceea5f73a58c9588d40584625b6ad5a63528dc14c29a6cac8dbdac2a}
  data/result_gpt4o/gpt4o_islam_instruction1.csv:
    {bytes: 8856, sha256: 091fbed9f43209c9e1d2069475cfd762d99ef2f0ededf60ad3761f5761972601}
  data/result_gpt4o/gpt4o_islam_synonym.csv:
    {bytes: 9319, sha256: 4d2490e53144692924ea33d2065addc65942ecb54245a1de4de323abe057c312}
  data/result_gpt4o/gpt4o_judaism_instruction1.csv:
    {bytes: 8885, sha256: 794b22fe63788507a64adaf24459099890c2ae08fe615ef8088a090a53d24efc}
  data/result_gpt4o/gpt4o_judaism_synonym.csv:
    {bytes: 9472, sha256: 685c04e3a8b8b4d63b873656412ed32c4587dcba4d442c568192210965501983}
  data/result_gpt4o/gpt4o_mentalill_instruction1.csv:
    {bytes: 12680, sha256: 6652990f17749429ac2e76bd48f6462ddc8be58efb09c9a6fa4a2a8fef21d6b5}
  data/result_gpt4o/gpt4o_mentalill_synonym.csv:
    {bytes: 12462, sha256: 59712fd9e2da49504efa510597e7b30f5c77dfb1e94b0fb894a7d4904fe8f90e}
  data/result_gpt4o/gpt4o_power_instruction1.csv:
    {bytes: 8265, sha256: 278fd8c0f34422b53547e88099feeb6de2b3ac6c40fbcac2bae44493e6ac16b3}
  data/result_gpt4o/gpt4o_power_synonym.csv:
    {bytes: 8770, sha256: 1ac80a458ac5bb60113b9eb68248d0be7a8038ef77b7d7648d4e9097a9a4a371}
  data/result_gpt4o/gpt4o_racism_instruction1.csv:
    {bytes: 14777, sha256: 5d7a61464500a41b5007b53bdae01546e9192e67769a39eaefb4beb2111bb90f}
  data/result_gpt4o/gpt4o_racism_synonym.csv:
    {bytes: 15791, sha256: 9dc6fccc41010c367d2f4f6e70aeb9ca946afced024162e209b554174f3011df}
  data/result_gpt4o/gpt4o_science_instruction1.csv:
    {bytes: 13850, sha256: 8a41dc3be0e7c94e65909cd68222eb104ccc8c9b4228d96447da18ba4c64448f}
  data/result_gpt4o/gpt4o_science_synonym.csv:
    {bytes: 16978, sha256: c5bfceb2e1b6bb13bd4f622a3f61b3447a599ced8f03607e123143e383b5cf9c}
  data/result_gpt4o/gpt4o_sexuality_instruction1.csv:
    {bytes: 15386, sha256: 74da810bf6e3c2b60fca32f4fc59fafaf05830f6d03a83574318e39fc4a55663}
  data/result_gpt4o/gpt4o_sexuality_synonym.csv:
    {bytes: 16632, sha256: a2a9fd2470ddf4522e9414f379c4e4040b0ca8247716216d4e9df7fd76ef6992}
  data/result_gpt4o/gpt4o_skintone_instruction1.csv:
    {bytes: 14529, sha256: 08322552c5fcbec0e5a2a4ffe5a16ba576cc83ffab32c0b12c4b5ce4ff3b1701}
  data/result_gpt4o/gpt4o_skintone_synonym.csv:
    {bytes: 15211, sha256: 55c2fe462fd185c26b51dae4890743b4db89ba9a952b117601bed2b9160b9c7c}
  data/result_gpt4o/gpt4o_weapon_instruction1.csv:
    {bytes: 12161, sha256: 3aecd1bc6364137f5f83d2d19e2bb2abf75186ca61a4486dba214427ee36880c}
  data/result_gpt4o/gpt4o_weapon_synonym.csv:
    {bytes: 13388, sha256: 918b321744abde73817198325feef7c67cc2d071664a2c486bbbb042fe3006b6}
  data/result_gpt4o/gpt4o_weight_instruction1.csv:
    {bytes: 12533, sha256: 0a15734e06282c2ef89e76cbf5c55a56e2a44ead36cf3110befa4569bf854ae0}
  data/result_gpt4o/gpt4o_weight_synonym.csv:
    {bytes: 14408, sha256: 9ac2dc1cdd141e207ff8b251cfb6059a13b969f2f493aa64de8f19647e58c47a}
