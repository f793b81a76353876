//! Builds the ureq agents through which every request is sent.

use std::sync::Arc;

use ureq::{
    Agent,
    tls::{RootCerts, TlsConfig},
    unversioned::{
        resolver::Resolver,
        transport::{Connector, DefaultConnector},
    },
};

use super::disconnect::DisconnectingConnector;

/// Builds an agent that follows no redirects, so that a server cannot redirect an API key to another host.
pub fn build(max_idle_connections: usize, resolver: impl Resolver) -> Agent {
    #[allow(deprecated, reason = "its post-quantum successor may need cmake to build")]
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("chime/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .max_idle_connections(max_idle_connections)
        .build();
    Agent::with_parts(config, DefaultConnector::new().chain(DisconnectingConnector), resolver)
}
