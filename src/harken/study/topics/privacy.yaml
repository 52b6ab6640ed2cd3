# Privacy in app reviews, over the concepts of Solove (2006) and of Wang and Kobsa (2009) that Hark uses.
name: privacy

guidance: |
  Yes: what is learnt, kept, shown or passed on about a person, and their say in it, whether the review complains,
  praises or asks.
  No: ads, spam, bugs and bans as such, and "permission" or "private" in another sense.

concepts:
  # Solove: the harms.
  surveillance:
    keywords: [spy*, spies, eavesdrop*, tracks you, tracking me, listens to, surveillance]
    hypotheses: [The app spies on people., The app tracks what people do.]
  interrogation:
    keywords: [my phone number, social security, ssn, my id, date of birth]
    hypotheses: [The app demands personal details.]
  aggregation:
    keywords: [data mining, data broker*, profiling, other apps data]
    hypotheses: [The app gathers data from other places.]
  insecurity:
    keywords: [data leak*, data breach*, unencrypted]
    hypotheses: [Personal data is not safe.]
  identification:
    keywords: [anonym*, real name]
    hypotheses: [Someone wants to stay anonymous.]
  reuse: # secondary use
    keywords: [use my data, using my data, targeted ad*]
    hypotheses: [Personal data is used for something else.]
  exclusion:
    keywords: [delete my data, delete my account, remove my info*]
    hypotheses: [Someone cannot change or delete their data.]
  confidentiality:
    keywords: [confidential*, private message*]
    hypotheses: [Something secret was not kept secret.]
  disclosure:
    keywords: [reveal*, disclos*]
    hypotheses: [The app reveals personal details.]
  exposure:
    keywords: [expos*, private photo*, nudes]
    hypotheses: [Other people can see something intimate.]
  accessibility: # increased accessibility
    keywords: [anyone can see, everyone can see, made public, publicly]
    hypotheses: [Anyone can see personal details.]
  blackmail:
    keywords: [blackmail*, extort*]
    hypotheses: [Someone is being blackmailed.]
  appropriation:
    keywords: [impersonat*, identity theft, using my photo*]
    hypotheses: [Someone's identity is used by others.]
  distortion:
    keywords: [false information, wrong information, defam*]
    hypotheses: [Untrue things are shown about a person.]
  intrusion:
    keywords: [intrusive, invasive, invasion, invad*]
    hypotheses: [The app invades private life.]
  interference: # decisional interference
    keywords: [government, authorities]
    hypotheses: [The state meddles in private life.]
  # Wang and Kobsa: the protections.
  notice:
    keywords: [privacy policy, without telling, without my knowledge]
    hypotheses: [People are not told what happens to their data.]
  minimization:
    keywords: [permission*]
    hypotheses: [The app asks for permissions that it does not need.]
  purpose:
    keywords: [need access, needs access, need my location]
    hypotheses: [Someone asks why the app needs access.]
  collection: # collection limitation
    keywords: [collects data, data collection, harvest*, too much info*]
    hypotheses: [The app collects a lot of personal data.]
  misuse: # use limitation
    keywords: [misus*, steal your data, steals data]
    hypotheses: [Personal data is misused.]
  transfer: # onward transfer
    keywords: [third part*, 3rd part*, sell your, sells your, selling my]
    hypotheses: [Data is given or sold to other companies.]
  consent:
    keywords: [consent, opt out, without asking]
    hypotheses: [Something was done without consent., Someone wants to opt out.]
  general:
    keywords: [privacy, personal info*, personal data]
    hypotheses: [There is a problem with privacy., The app protects privacy., Someone wants more privacy.]
