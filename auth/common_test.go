package auth

import "testing"

func TestCommonPasswordsAreRefused(t *testing.T) {
	for _, weak := range []string{
		"1234567890", "qwertyuiop", "Password123!", "P@ssw0rd2024", "passwordpassword", "basketball", "aaaaaaaaaaaa",
		"abcabcabcabc", "9876543210", "abcdefghijkl", "1q2w3e4r5t6y", "Agent Deck 2026", "iloveyou!!", "가나가나가나가나가나",
	} {
		if checkNewPassword(weak) == nil {
			t.Errorf("%q was accepted", weak)
		}
	}
}

func TestOrdinaryPasswordsHaveNoCompositionRules(t *testing.T) {
	for _, fine := range []string{
		password, "correct horse battery staple", "vkqzmwhtrb", "73920581746203", "열글자가넘는비밀번호입니다", "test-password-123",
		"a passphrase of more than sixty-four characters is accepted as it was typed",
	} {
		if err := checkNewPassword(fine); err != nil {
			t.Errorf("%q: %v", fine, err)
		}
	}
}
