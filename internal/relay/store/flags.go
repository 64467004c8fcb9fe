package store

import "github.com/spf13/pflag"

// AddFlags adds the flags that say how to reach NATS, which are the same in every command.
func AddFlags(flags *pflag.FlagSet, config *Config, usage string) {
	flags.StringVar(&config.URL, "nats", "", usage)
	flags.StringVar(&config.Token, "nats-token", "", "the `token` that NATS asks for")
	flags.StringVar(&config.Credentials, "nats-creds", "", "a NATS user's credentials `file`")
	flags.StringVar(&config.CA, "nats-ca", "", "a PEM `file` with the authority that signed the NATS servers' certificates")
}
