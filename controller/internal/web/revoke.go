package web

func (s *Server) revoked(ended string) {
	s.reportRevoked(func(login string) bool { return login == ended })
}

// revokedAllBut includes logins that have expired, since a lost phone's push subscription outlives its login.
func (s *Server) revokedAllBut(kept string) {
	s.reportRevoked(func(login string) bool { return login != kept })
}

// reportRevoked doesn't fail the request, because the logins have ended whatever comes of it.
func (s *Server) reportRevoked(revoked func(login string) bool) {
	if s.options.OnRevoke == nil {
		return
	}
	if err := s.options.OnRevoke(revoked); err != nil {
		s.log.Error("push subscriptions outlived their login", "error", err)
	}
}
