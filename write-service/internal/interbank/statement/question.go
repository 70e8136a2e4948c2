package statement

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxQuestions = 50
	maxSamples   = 3
)

// Question is something that a person has to say before a file can be read. Layout.With takes the answer.
type Question struct {
	Topic      Topic    `json:"topic"`
	Subject    string   `json:"subject"` // the heading or the value that the layout lacks, if the topic has one
	Heading    string   `json:"heading"` // of the column in which it was seen, if any
	Samples    []string `json:"samples"`
	Choices    []string `json:"choices"`
	Suggestion string   `json:"suggestion"` // one of the choices, or ""
	Message    Message  `json:"message"`
}

// ChoiceIn words one of a question's choices.
func ChoiceIn(topic Topic, choice string, language Language) string {
	if label, worded := choiceLabels[choice]; worded && topic != TopicAccount {
		return label.in(language)
	}
	return choice
}

// inFull words the question and its choices for a caller of the API.
func (q Question) inFull() string {
	text := fmt.Sprintf("%s (%s: %s)", q.Message, q.Topic, strings.Join(q.Choices, ", "))
	return strings.ToUpper(text[:1]) + text[1:]
}

// questions holds each question once, in the order in which they arose.
type questions []Question

// find returns the question about a subject, or nil.
func (all questions) find(topic Topic, subject string) *Question {
	for i, q := range all {
		if q.Topic == topic && (q.Subject == subject || strings.EqualFold(q.Subject, subject)) {
			return &all[i]
		}
	}
	return nil
}

// wants reports whether asking would add anything. It saves wording the same question for each of a million rows.
func (all questions) wants(topic Topic, subject string) bool {
	if q := all.find(topic, subject); q != nil {
		return len(q.Samples) < maxSamples
	}
	return len(all) < maxQuestions
}

// add notes a question, or adds its samples to the same one from earlier.
func (all *questions) add(q Question) {
	if !all.wants(q.Topic, q.Subject) {
		return
	}
	samples, earlier := q.Samples, all.find(q.Topic, q.Subject)
	if earlier == nil {
		if q.Samples = []string{}; q.Choices == nil {
			q.Choices = slices.Clone(choicesOf[q.Topic])
		}
		*all = append(*all, q)
		earlier = &(*all)[len(*all)-1]
	}
	for _, sample := range samples {
		if sample = clean(sample); len(earlier.Samples) < maxSamples && !slices.Contains(earlier.Samples, sample) {
			earlier.Samples = append(earlier.Samples, sample)
		}
	}
}

// ask notes a question. Reading goes on, so that all of a file's questions are asked at once, but no more lines are emitted.
func (r *fileReader) ask(q Question) {
	q.Message = r.inMember(q.Message)
	r.questions.add(q)
}
