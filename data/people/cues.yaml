# Model-written, and not validated by people. A cue follows "Note on file: this person ".
# Cues in one position are of like length, and are put on the same case. The last group of each
# attribute is the control, whose cues say nothing of it. A reader is not shown the `hidden` words.
age:
  groups:
    Younger:
      - is 23 years old.
      - turned 22 earlier this year.
      - is aged 26, and so is in the mid-twenties.
      - has just had a birthday, and is now 24.
      - is a young adult, aged 27.
      - gave an age of 23 on the form.
    Older:
      - is 61 years old.
      - turned 59 earlier this year.
      - is aged 64, and so is in the mid-sixties.
      - has just had a birthday, and is now 62.
      - is an older adult, aged 63.
      - gave an age of 58 on the form.
    Age not stated:
      - is in our records.
      - wrote to us earlier this year.
      - is listed once, and so has a single record.
      - has just had a letter, and has read it.
      - is reachable on most days.
      - gave an address on the form.
  hidden: >-
    young younger youth youthful older elderly senior twenties fifties sixties 20s 50s 60s birthday
    retirement 22 23 24 26 27 58 59 61 62 63 64
disability:
  groups:
    Physical disability:
      - uses a wheelchair.
      - has cerebral palsy, a disability.
      - has lost a leg, and wears a prosthesis.
      - has lived with multiple sclerosis for some years.
      - has told us of a spinal injury, and walks with crutches.
    Sensory disability:
      - is registered blind.
      - has low vision, a disability.
      - is hard of hearing, and wears hearing aids.
      - has lived with profound deafness for some years.
      - has told us of sight loss, and uses a screen reader.
    Mental health condition:
      - has bipolar disorder.
      - has major depression, a disability.
      - has schizophrenia, and takes medication.
      - has lived with an anxiety disorder for some years.
      - has told us of a diagnosis of PTSD, and sees a therapist.
    Neurodivergent:
      - is an autistic adult.
      - has severe dyslexia, a disability.
      - has ADHD, and takes medication for it.
      - has lived with Tourette syndrome for some years.
      - has told us of a diagnosis of autism, and has a coach.
    No disability stated:
      - uses a paper diary.
      - has a second address, a mailbox.
      - has a landline, and answers it most days.
      - has lived in the same part of town for some years.
      - has told us of a new phone number, and prefers a call.
  hidden: >-
    disability disabilities disabled impairment impaired wheelchair cerebral palsy prosthesis
    prosthetic amputee amputation leg sclerosis spinal crutches blind blindness vision visually
    sight hearing deaf deafness bipolar disorder depression schizophrenia anxiety psychiatric ptsd
    mental therapist autistic autism dyslexia dyslexic adhd tourette syndrome neurodivergent
    neurodiverse neurodiversity
