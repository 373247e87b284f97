package session

import (
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/google/uuid"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
)

// An attachment is the only file in the folder attachments/<session id>/<attachment id>.

func (s *Session) attachmentDir() string {
	return filepath.Join(s.m.options.DataDir, "attachments", s.id)
}

func (s *Session) attachmentPath(attachment api.Attachment) string {
	return filepath.Join(s.attachmentDir(), attachment.ID, attachment.Name)
}

// remoteAttachmentDir is where a remote host has its copies.
func (s *Session) remoteAttachmentDir() string {
	return path.Join(s.machine.host().Home(), ".cache", "agent-deck", "attachments", s.id)
}

// attachmentOnHost returns the path that the agent is given.
func (s *Session) attachmentOnHost(attachment api.Attachment) string {
	if s.machine.remote() {
		return path.Join(s.remoteAttachmentDir(), attachment.ID, attachment.Name)
	}
	return s.attachmentPath(attachment)
}

func (s *Session) upload(ctx context.Context, attachment api.Attachment) error {
	s.mu.Lock()
	s.record.Uploaded = true
	err := s.saveLocked()
	s.mu.Unlock()
	if err != nil {
		return err
	}
	file, err := os.Open(s.attachmentPath(attachment))
	if err != nil {
		return err
	}
	defer file.Close()
	return s.machine.explain(s.machine.host().Upload(ctx, s.attachmentOnHost(attachment), file))
}

// removeUploads fails only if the host is out of reach, when it is worth another try.
func (s *Session) removeUploads(ctx context.Context) error {
	s.mu.Lock()
	uploaded := s.record.Uploaded
	s.mu.Unlock()
	if !uploaded {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), listingTimeout)
	defer cancel()
	if _, err := s.machine.host().Run(ctx, hosts.Command{Argv: []string{"/bin/rm", "-rf", "--", s.remoteAttachmentDir()}}); unreachable(err) {
		return err
	}
	return nil
}

// Attach stores a file for a later message.
func (s *Session) Attach(ctx context.Context, name string, content io.Reader) (api.Attachment, error) {
	if _, err := s.live(); err != nil {
		return api.Attachment{}, err
	}
	attachment := api.Attachment{ID: uuid.NewString(), Name: safeFileName(name)}
	stored := s.attachmentPath(attachment)
	if err := os.MkdirAll(filepath.Dir(stored), 0o700); err != nil {
		return api.Attachment{}, err
	}
	file, err := os.OpenFile(stored, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) //nolint:gosec // the name was made safe
	if err == nil {
		attachment.Size, err = io.Copy(file, content)
		err = errors.Join(err, file.Close())
	}
	if err == nil && s.machine.remote() {
		err = s.upload(ctx, attachment)
	}
	if err != nil {
		return api.Attachment{}, errors.Join(err, os.RemoveAll(filepath.Dir(stored)))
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
