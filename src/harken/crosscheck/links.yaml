# Which concerns an issue bears on. Issues are generated, so the rules go by concept and by words. The first rule that
# fits decides, and an issue that fits none is not cross-checked: no link is better than a loose one.
#
# A rule fits when all that it gives holds:
#   concepts   the issue has one of these
#   issue      this pattern is in the issue's name, and `unless` is not
#   stance     most of its reviews are complaints, or most are requests
#   data       the issue names a kind of data from data_kinds.yaml
# A link has:
#   concern    or `collected`, for the concerns that cover the kind of data
#   role       practice: users object to it. protection: users say that it fails. procedure: how the thing is handled
#   says       a pattern that a sentence, with its lead-in, must have to be on the point
#   names_data the sentence must name the kind of data too
#   prefers    a pattern that makes a sentence more relevant
#   nearby     with no sentence on the point, one with this pattern is shown as the nearest
#   if_said    only a sentence on the point makes a lead; silence does not
# Patterns are regular expressions that match from the start of a word, in any letter case.

# What other users, parents or criminals do, or what a policy does not speak to.
- issue: >-
    parental|support|recover|impersonat|phishing|scam|stranger|blackmail|stalk|doxx|screenshot|badge|censor|
    lock\b|blocking|blocked|two-factor|2fa|login|password (required|rules)

# Wishes that the app would do more of something.
- stance: request
  concepts: [collection, permissions, sharing, tracking, surveillance, advertising, selling, exposure]
  issue: request
  unless: no\b|not\b|stop|less|fewer|limit|disable|hide|opt.?out|without

# The policy itself.
- issue: (unannounced|undisclosed|silent|secret|unnotified).*(policy|terms)|(policy|terms).*without notice
  links: [{concern: N18, role: protection}]
- issue: forced.*(policy|terms)
  links: [{concern: N19, role: procedure, if_said: true}]
- issue: (policy|terms).*(change|update)|new (privacy policy|terms)
  links:
    - concern: N18
      role: procedure
      says: policy|statement|this (\w+ )?notice|(material|significant|such|any|these|make) changes
      prefers: notice|notif

# Rights.
- issue: retention|retained|(kept|stored) (after|forever)
  links: [{concern: RETAIN, role: practice, prefers: '(retain|keep|store)\w* .{0,120}(as long as|after|until)'}]
- issue: (delet|deactivat|clos).*account|account (delet|deactivat|clos|remov)
  unless: unauthori[sz]ed|unwanted|forced|accidental
  links:
    - concern: DELETE
      role: protection
      says: (delet|clos|deactivat|eras|cancel|terminat).{0,60}(account|profile)|account.{0,30}(delet|clos|deactivat)
      prefers: (can|may|ask us to|right to).{0,30}(delet|clos|deactivat).{0,30}account
- issue: (delet|eras|remov).*(data|information)|(data|information) (delet|eras|remov)
  unless: &imposed unauthori[sz]ed|unwanted|forced|accidental|automatic|notice|bulk
  links: [{concern: DELETE, role: protection, says: delet|eras|remov, prefers: &you_can you can|you may|right to|ask us}]
- concepts: [deletion]
  data: true
  unless: *imposed
  links:
    - concern: DELETE
      role: protection
      says: (you (can|may)|ask us|lets? you).{0,80}(delet|remov|clear|eras)
      names_data: true
      if_said: true
- issue: >-
    cannot (download|export|access|view|see).*(data|information)|(data|information) (download|export|portab)|
    (data|information) access request
  links: [{concern: ACCESS, role: protection, says: access|download|export|copy|port, prefers: *you_can}]
- issue: cannot (edit|correct|change|update).*(data|information|details)|(wrong|incorrect) personal
  links: [{concern: ACCESS, role: protection, says: correct|edit|update|rectif|change, prefers: *you_can}]
- issue: unsubscribe|marketing (e-?mail|consent|message|text)
  links: [{concern: OPTOUT, role: protection, says: unsubscrib|marketing|promotional}]
- issue: do not track|global privacy control
  links: [{concern: DNT, role: protection}]
- issue: tracking.*opt.?out|opt.?out.*tracking|cookie consent|cannot (disable|reject|refuse).*(cookie|tracking)
  links: [{concern: OPTOUT, role: protection, says: cookie|track|advertis}]
- issue: opt.?out|withdraw.*consent
  links: [{concern: OPTOUT, role: protection, says: 'opt.?out|object|withdraw'}]

# Security.
- issue: (no|lack of|weak|missing|poor|broken) .*encrypt|unencrypted|encryption (request|removed)
  links: [{concern: SECURE, role: protection, says: encrypt}]
- issue: breach\b|breaches|data leak|server hack
  unless: privacy breach|breach of
  links:
    - &safeguards
      concern: SECURE
      role: protection
      says: >-
        unauthori[sz]ed|safeguard|measures|hack|breach|two-(factor|step)|verify accounts|guarantee|
        (secur|protect).{0,40}(account|information|data)|(account|information|data).{0,30}(secure|safe|protect)
      prefers: unauthori[sz]ed (access|use)|safeguard|security (measures|features)|(secur|protect).{0,20}account
      nearby: >-
        verify (your )?(account|identity)|(prevent|detect|combat).{0,60}(unauthori[sz]ed|fraud)|secure (our )?systems|
        (secur|protect).{0,30}(account|your (information|data))
    - {concern: BREACH, role: procedure, if_said: true}
- concepts: [security]
  issue: account (hack|takeover|theft)|hacking protection|(weak|poor|lack of).*(security|protection)|data theft
  unless: bank|linked
  links: [*safeguards]

# Where data goes.
- issue: ai\b|machine learning|model training
  concepts: [collection, consent, sharing, policy]
  unless: chatbot|assistant|feature
  links: [{concern: AI, role: practice}]
- concepts: [selling]
  links:
    - &selling
      concern: SELL
      role: practice
      says: sell|sold|sale|rent
      prefers: advertis|market|third.part
      nearby: &passed_on >-
        (share|disclose|provide)s? .{0,30}(information|data).{0,30}(with|to) .{0,30}(third|partner|advertis|compan)|
        shar\w+ .{0,40}with .{0,30}(advertis|business partner)
- issue: selling|sold
  links: [*selling]
- issue: government|police|law enforcement|authorities
  concepts: [sharing, surveillance]
  links: [{concern: LAW, role: practice, prefers: '(shar|disclos|request).{0,80}(government|law enf|police|authorit)'}]
- issue: foreign|overseas|abroad|cross-border
  concepts: [sharing, collection]
  links: [{concern: ABROAD, role: practice, prefers: transfer}]
- issue: (parent company|affiliate|sister).*shar
  links:
    - concern: SHARE
      role: practice
      says: affiliat|parent|subsidiar|family of compan|group compan|corporate group|(other|our|the) \w+ companies
      prefers: shares? (your )?(information|data)
- issue: advertiser.*shar|shar.*advertiser
  links: [{concern: SHARE, role: practice, says: advertis|ad (network|partner), nearby: *passed_on}]
- issue: sharing|shared
  concepts: [sharing, consent]
  data: true
  unless: location sharing|photo|video|message|stor(y|ies)|post|file|content|screen|prompt|live
  links: [{concern: SHARE, role: practice, names_data: true, prefers: third.part|partner, nearby: *passed_on}]
- issue: (data|information) (sharing|disclosure)|third.party.*sharing
  links: [{concern: SHARE, role: practice, says: shar|disclos|provid|giv, prefers: *passed_on}]

# Ads and tracking.
- issue: (targeted|personali[sz]ed|tailored|behaviou?ral) ad|ad (targeting|personali)|for ads
  links:
    - concern: N14
      role: practice
      says: &ads ads?\b|advertis
      prefers: target|personali|interest|relevant
      nearby: *ads
- issue: cookie|pixel
  concepts: [tracking, consent, advertising, collection]
  links: [{concern: N11, role: practice, prefers: we use|we may use}]
- issue: cross-(app|site)|off-(app|platform)|ad track|trackers|third-party track
  concepts: [tracking, advertising, collection, consent]
  links:
    - {concern: N15, role: practice, says: track|cookie|collect|pixel|beacon|identifier|information|data}
    - concern: N6
      role: practice
      says: (other|third.party) (apps|sites|websites)|off (of )?our
      if_said: true

# Who can see what.
- issue: hide|hiding|private|setting|control|privacy|audience|visib|turn off|disable
  concepts: [hiding, controls, anonymity]
  data: true
  unless: unhide|unwanted|camera|messag|chat|call|activity(?! status)
  links:
    - concern: OPTOUT
      role: protection
      says: setting|control|turn.{0,15} off|choose
      names_data: true
      if_said: true
    - &visible {concern: PUBLIC, role: practice, names_data: true, prefers: visible|can see|public, if_said: true}
- issue: (broken|ineffective|ignored) privacy (settings|controls)|privacy settings reset
  links: [{concern: OPTOUT, role: protection, says: settings, prefers: who can|privacy settings|other users}]
- concepts: [exposure]
  issue: exposure|public|visible
  data: true
  unless: private|message|chat|bank|card|financial|medical|device|ip address|activity(?! status)|contacts|forwarding
  links: [*visible]

# What is taken.
- issue: (child|kid|minor).*(data|tracking)
  concepts: [collection, tracking, consent]
  links: [{concern: CHILD, role: practice, prefers: collect}]
- issue: (message|chat|conversation).*(reading|scanning|monitoring|spying|surveillance)
  links:
    - {concern: N8, role: practice, names_data: true, prefers: read|scan|review|monitor|content|collect}
    - {concern: SECURE, role: protection, says: end-to-end, if_said: true}
- concepts: [collection, permissions, tracking, surveillance]
  data: true
  unless: theft|hack|removed|concerns|ai\b|background activity|location-based|documents required
  links:
    - &taken
      concern: collected
      role: practice
      names_data: true
      prefers: (we|app).{0,30}(collect|access|upload|record|read|receive)|you (must|need to) (provide|give)
- concepts: [consent]
  issue: access|upload|sync|collection|tracking|recording|scanning|import|(camera|microphone|location) use
  data: true
  links: [*taken]
- issue: (excessive|forced|unneeded|unnecessary|unexplained|invasive) (app )?permissions
  links: [{concern: SENSOR, role: practice, says: permi|access, if_said: true}]
- issue: ^(user|excessive|constant|unauthori[sz]ed) tracking|excessive data collection|data (mining|harvesting)
  links:
    - concern: N6
      role: practice
      says: collect|track|record|log\b
      prefers: your activity|how you (use|interact)
      if_said: true
