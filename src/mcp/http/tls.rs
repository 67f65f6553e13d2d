//! Adds a harness's certificate authorities to those of the system.

use reqwest::ClientBuilder;

use super::network::Authorities;

/// Windows' own TLS already accepts a trusted certificate from a server, however it is marked.
#[cfg(windows)]
pub fn trust(builder: ClientBuilder, authorities: &Authorities) -> ClientBuilder {
    let _ = authorities.may_be_servers;
    builder.tls_certs_merge(
        reqwest::Certificate::from_pem_bundle(&authorities.pem).unwrap_or_default(),
    )
}

#[cfg(not(windows))]
pub fn trust(builder: ClientBuilder, authorities: &Authorities) -> ClientBuilder {
    match verifier::config(authorities) {
        Some(config) => builder.tls_backend_preconfigured(config),
        None => builder,
    }
}

#[cfg(not(windows))]
mod verifier {
    use std::sync::Arc;

    use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
    use rustls::client::{WebPkiServerVerifier, verify_server_name};
    use rustls::crypto::CryptoProvider;
    use rustls::pki_types::pem::PemObject;
    use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
    use rustls::server::ParsedCertificate;
    use rustls::{
        CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore,
        SignatureScheme,
    };

    use super::Authorities;

    #[derive(Debug)]
    struct Verifier {
        system: rustls_platform_verifier::Verifier,
        /// The certificates that a server may present as its own.
        pinned: Vec<CertificateDer<'static>>,
        provider: &'static Arc<CryptoProvider>,
    }

    /// `None` if the file holds no usable certificate.
    pub fn config(authorities: &Authorities) -> Option<ClientConfig> {
        let all = CertificateDer::pem_slice_iter(&authorities.pem).map_while(Result::ok);
        let mut extra: Vec<_> = all.filter(|certificate| roots_of(certificate).is_ok()).collect();
        let provider = CryptoProvider::get_default()?;
        let builder = ClientConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()
            .ok()?;
        let system = rustls_platform_verifier::Verifier::new_with_extra_roots(
            extra.clone(),
            provider.clone(),
        )
        .ok()?;
        extra.retain(|_| authorities.may_be_servers);
        let verifier = Arc::new(Verifier { system, pinned: extra, provider });
        Some(builder.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth())
    }

    fn roots_of(certificate: &CertificateDer) -> Result<RootCertStore, Error> {
        let mut roots = RootCertStore::empty();
        roots.add(certificate.clone()).map(|()| roots)
    }

    impl ServerCertVerifier for Verifier {
        fn verify_server_cert(
            &self,
            presented: &CertificateDer,
            intermediates: &[CertificateDer],
            name: &ServerName,
            ocsp: &[u8],
            now: UnixTime,
        ) -> Result<ServerCertVerified, Error> {
            let usual = self.system.verify_server_cert(presented, intermediates, name, ocsp, now);
            if usual.is_ok() || !self.pinned.contains(presented) {
                return usual;
            }
            // webpki checks the dates first, and then refuses `CA:TRUE` with an error of no named
            // kind. That leaves the host name to be checked here.
            let Ok(alone) = WebPkiServerVerifier::builder_with_provider(
                roots_of(presented)?.into(),
                self.provider.clone(),
            )
            .build() else {
                return usual;
            };
            match alone.verify_server_cert(presented, &[], name, ocsp, now) {
                Err(Error::InvalidCertificate(CertificateError::Other(_))) => {
                    verify_server_name(&ParsedCertificate::try_from(presented)?, name)?;
                    Ok(ServerCertVerified::assertion())
                }
                verdict => verdict,
            }
        }

        fn verify_tls12_signature(
            &self,
            message: &[u8],
            certificate: &CertificateDer,
            signature: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            self.system.verify_tls12_signature(message, certificate, signature)
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            certificate: &CertificateDer,
            signature: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            self.system.verify_tls13_signature(message, certificate, signature)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            self.system.supported_verify_schemes()
        }
    }
}
