# The kinds of data that an issue can name. The first whose `issue` pattern is in the issue's name is the one meant.
# `sentence` is how a policy names it, and `collected` lists the concerns under which it would own up to taking it.
# Patterns are regular expressions that match from the start of a word, in any letter case.
- issue: online status|last (seen|active)|activ(e|ity) status|typing|online (indicator|visibility)
  sentence: last.seen|online status|(are|were|you.re) online|activ(e|ity) status|last (active|used)
- issue: read receipt|blue tick
  sentence: (read|message) receipt
- issue: follow(er|ing)|friends? list|likes\b|liked
  sentence: follow(er|ing) list|followers|you follow|friends? list|list of friends|are friends with|likes\b
- issue: location|gps|whereabouts|map\b|ghost mode
  sentence: (geo.?)?location|gps|ghost mode
  collected: [N10]
- issue: phone number|mobile number
  sentence: (tele|mobile )?phone number|mobile number
  collected: [N4]
- issue: contacts|contact (list|upload|sync|access)|address book|phone ?book
  sentence: contacts\b|contact (list|upload)|address book|phone ?book
  collected: [SENSOR, N4]
- issue: e-?mail (address|required|collection|exposure|selling|sharing|harvesting)
  sentence: e-?mail
  collected: [N4]
- issue: (home|postal|street|mailing) address|^address (required|exposure)
  sentence: (home|postal|street|mailing|physical|shipping|delivery|billing) address
  collected: [N4]
- issue: ip address
  sentence: ip address|internet protocol
  collected: [N5]
- issue: device (id|data|info)|advertising id|imei
  sentence: device.{0,30}(information|identifier|id\b)|advertising id|information.{0,20} your device|hardware
  collected: [N5]
- issue: app list|installed apps
  sentence: (apps|applications) .{0,20}installed|installed (apps|applications)
  collected: [N5]
- issue: social security|tax (number|id)|ssn
  sentence: social security|tax.{0,10} (number|id)|government.{0,10} id
  collected: [N9]
- issue: (photo|government) id\b|^id\b|passport|driver.?s licen|identity document
  sentence: government.{0,10} id|passport|driver.?s licen|identi(ty|fication) (document|card)|photo id\b
  collected: [N9]
- issue: biometric|face (scan|data|recognition)|facial|fingerprint (data|collection)|selfie verification
  sentence: biometric|facial|faceprint|fingerprint|your face|selfie
  collected: [N9]
- issue: health|medical|heart rate|menstrua|period data|pregnancy
  sentence: health.{0,25}(data|information|record|condition)|your health|medical|heart.rate|menstrua|pregnan
  collected: [N9]
- issue: sensitive|religio|politic|sexual orientation|ethnic
  sentence: sensitive|special categor|religio|politic|sexual|ethnic
  collected: [N9]
- issue: (credit|debit) card|card (details|number|data|required)|bank|payment|financial|income|transaction|credit score
  sentence: card\b|bank|payment|financial|billing|income|transaction|credit
  collected: [N7]
- issue: microphone|mic\b|listening|eavesdrop|audio|voice
  sentence: microphone|listen|(audio|voice) (record|data|information|content|input|command)|record.{0,20}(audio|voice)
  collected: [SENSOR, N8]
- issue: camera
  sentence: camera
  collected: [SENSOR]
- issue: profile (photo|picture)
  sentence: profile.{0,15}(photo|picture|image)
- issue: photo|gallery|picture|media access|video
  sentence: photo|gallery|picture|image|camera roll|video
  collected: [SENSOR, N8]
- issue: call (log|history)
  sentence: call (log|history|record)
  collected: [N6]
- issue: message|chats?\b|conversation
  sentence: messages|chats|conversations|communications
  collected: [N8]
- issue: storage access
  sentence: (device|phone|external).{0,15}storage|storage (access|permission)|files
  collected: [SENSOR]
- issue: files?\b|document
  sentence: (your|upload\w*|,) (files|documents)|device.{0,3} storage
  collected: [N8]
- issue: search
  sentence: searches|search (quer|histor|term|for)
  collected: [N6]
- issue: brows(ing|er history)
  sentence: browsing|(pages|sites|websites) .{0,20}(visit|view)
  collected: [N6]
- issue: purchase
  sentence: purchase
  collected: [N6]
- issue: metadata
  sentence: metadata
  collected: [N6, N8]
- issue: activity|usage|behaviou?r
  sentence: activit|usage|how you (use|interact)|interact
  collected: [N6]
- issue: stor(y|ies)
  sentence: story|stories
- issue: posts?\b|comments?\b|repl(y|ies)
  sentence: posts?\b|comments|replies
- issue: real name|username
  sentence: (your|real|full|display|profile) name|username
- issue: profile(?! (badge|view|visit))
  sentence: profile
