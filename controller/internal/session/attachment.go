package session

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/google/uuid"

	"github.com/agentdeck/agentdeck/internal/api"
)

// An attachment is the only file in the folder attachments/<session id>/<attachment id>.

func (s *Session) attachmentDir() string {
	return filepath.Join(s.m.options.DataDir, "attachments", s.id)
}

func (s *Session) attachmentPath(attachment api.Attachment) string {
	return filepath.Join(s.attachmentDir(), attachment.ID, attachment.Name)
}

// Attach stores a file for a later message.
func (s *Session) Attach(name string, content io.Reader) (api.Attachment, error) {
	if _, err := s.live(); err != nil {
		return api.Attachment{}, err
	}
	attachment := api.Attachment{ID: uuid.NewString(), Name: safeFileName(name)}
	path := s.attachmentPath(attachment)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return api.Attachment{}, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) //nolint:gosec // the name was made safe
	if err == nil {
		attachment.Size, err = io.Copy(file, content)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return api.Attachment{}, errors.Join(err, os.RemoveAll(filepath.Dir(path)))
	}
	return attachment, nil
}

// safeFileName keeps a name recognisable, and free of anything that a path, a shell or an input box would act on.
func safeFileName(name string) string {
	const maxRunes = 50
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N, unicode.M) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, name[strings.LastIndexAny(name, `/\`)+1:]))
	// The end has the extension, by which agents know an image.
	if name = strings.Trim(string(runes[max(0, len(runes)-maxRunes):]), ".-"); name == "" {
		return "file"
	}
	return name
}

func (s *Session) findAttachments(ids []string) (attachments []api.Attachment, err error) {
	if len(ids) > api.MaxAttachments {
		return nil, api.Errorf(api.CodeTooLarge, "A message can have at most %d attachments.", api.MaxAttachments)
	}
	missing := api.Errorf(api.CodeBadRequest, "An attachment of this message is missing; attach it again.")
	for _, id := range ids {
		if uuid.Validate(id) != nil {
			return nil, missing
		}
		entries, err := os.ReadDir(filepath.Join(s.attachmentDir(), id))
		if err != nil || len(entries) != 1 {
			return nil, missing
		}
		info, err := entries[0].Info()
		if err != nil {
			return nil, err
		}
		attachments = append(attachments, api.Attachment{ID: id, Name: info.Name(), Size: info.Size()})
	}
	return attachments, nil
}
