# Security in app reviews. Change whatever does not fit your question.
name: security

guidance: |
  Yes: accounts, money, devices or data being attacked or defended. That takes in hacking, fraud by other people,
  scam messages, malware, leaks, passwords, two-factor codes, app locks and encryption, whether the review
  complains, praises or asks.
  No: a login that is simply broken, a ban, cheating in a game, a "life hack", calling a price or the app itself a
  scam, physical safety, and data collection by the app's own maker.

concepts:
  takeover:
    keywords: [hacked, hacker*, hacking, hijack*, compromised, someone logged, someone else logged]
    hypotheses:
      - An account was hacked.
      - Someone else got into the account.
  recovery:
    keywords: [account recovery, recover my account, get my account back, password reset, reset my password, locked out]
    hypotheses:
      - Someone cannot get back into their account.
      - There is a problem with resetting a password.
  verification:
    keywords: [2fa, mfa, two factor, 2 factor, two step, 2 step, authenticator, verification code, security code, otp]
    hypotheses:
      - A code is needed to log in.
      - The app uses two-factor authentication.
  locks:
    keywords: [passcode, fingerprint, face id, touch id, biometric*, app lock, pin code, password protect*]
    hypotheses:
      - A fingerprint, face or passcode is used to unlock the app.
      - Someone wants a lock on the app.
  fraud:
    keywords: [fraudulent, unauthorized transaction*, unauthorized charge*, identity theft, stolen, fraud protection]
    hypotheses:
      - Something was stolen.
      - There was fraud.
  scams:
    keywords: [scammer*, phishing, impersonat*, fake account*, fake profile*]
    hypotheses:
      - There are scammers.
      - There are fake accounts.
  malware:
    keywords: [malware, virus, viruses, trojan, spyware, adware, malicious]
    hypotheses:
      - The app has a virus or malware.
      - The app is harmful.
  leaks:
    keywords: [breach*, data leak*, leaked, vulnerab*, security flaw*, security hole*]
    hypotheses:
      - Data was leaked.
      - There is a security flaw.
  encryption:
    keywords: [encrypt*, unencrypted, end to end, ssl, plain text]
    hypotheses:
      - Encryption is mentioned.
  general:
    keywords: [security, secure, secured, insecure, unsecure*]
    hypotheses:
      - The app is secure.
      - There is a problem with security.
      - Security is mentioned.
