//! A certificate authority that lives in memory and can vouch for a few names only.

use std::collections::HashMap;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, CidrSubnet, DistinguishedName, DnType,
    ExtendedKeyUsagePurpose, GeneralSubtree, IsCa, KeyPair, KeyUsagePurpose, NameConstraints,
    PKCS_ECDSA_P256_SHA256,
};
use rustls::ServerConfig;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::PrivatePkcs8KeyDer;

use crate::Result;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// Clients choose the names under a wildcard, so the cache needs an end.
const MAX_CACHED_HOSTS: usize = 256;

pub struct Authority {
    issuer: CertifiedIssuer<'static, KeyPair>,
    pem: String,
    servers: Mutex<HashMap<String, Arc<ServerConfig>>>,
}

impl Authority {
    /// A new authority for GitHub's domains, loopback and `extra_domains`.
    pub fn new(extra_domains: &[String]) -> Result<Self> {
        let domains = ["github.com", "githubusercontent.com", "localhost"].map(str::to_owned);
        let names = domains.iter().chain(extra_domains).cloned().map(GeneralSubtree::DnsName);
        let loopback = [
            CidrSubnet::from_addr_prefix(Ipv4Addr::new(127, 0, 0, 0).into(), 8),
            CidrSubnet::from_addr_prefix(Ipv6Addr::LOCALHOST.into(), 128),
        ];

        let mut params = params(Vec::new(), "ghsim temporary authority")?;
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        // Python 3.13 refuses an authority that states no key usage.
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign, KeyUsagePurpose::CrlSign];
        params.name_constraints = Some(NameConstraints {
            permitted_subtrees: names.chain(loopback.map(GeneralSubtree::IpAddress)).collect(),
            excluded_subtrees: Vec::new(),
        });
        let issuer = CertifiedIssuer::self_signed(params, new_key()?)?;
        Ok(Self { pem: issuer.pem(), issuer, servers: Mutex::default() })
    }

    /// The certificate that clients must trust. The key has no way out of this process.
    pub fn pem(&self) -> &str {
        &self.pem
    }

    pub(crate) fn server_for(&self, host: &str) -> Result<Arc<ServerConfig>> {
        let mut servers = self.servers.lock();
        if let Some(server) = servers.get(host) {
            return Ok(server.clone());
        }
        if servers.len() == MAX_CACHED_HOSTS {
            servers.clear();
        }
        let server = Arc::new(self.issue(host)?);
        servers.insert(host.to_owned(), server.clone());
        Ok(server)
    }

    fn issue(&self, host: &str) -> Result<ServerConfig> {
        let mut params = params(vec![host.to_owned()], "ghsim simulated host")?;
        params.is_ca = IsCa::ExplicitNoCa;
        params.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        // Python 3.13 demands it.
        params.use_authority_key_identifier_extension = true;
        let key = new_key()?;
        let certificate = params.signed_by(&key, &self.issuer)?;

        // gh asks for P-384 first, which costs a round trip and milliseconds on both sides.
        let mut quick = Arc::unwrap_or_clone(crypto());
        quick.kx_groups.retain(|group| group.name() != rustls::NamedGroup::secp384r1);
        let mut server = ServerConfig::builder_with_provider(quick.into())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(
                vec![certificate.der().clone()],
                PrivatePkcs8KeyDer::from(key.serialize_der()).into(),
            )?;
        server.alpn_protocols = vec![b"http/1.1".to_vec()];
        Ok(server)
    }
}

/// Named outright, because the process's default is for the program that embeds us to choose.
#[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds without cmake")]
pub(crate) fn crypto() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn new_key() -> Result<KeyPair> {
    Ok(KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?)
}

fn params(hosts: Vec<String>, name: &str) -> Result<CertificateParams> {
    let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let now = rcgen::date_time_ymd(1970, 1, 1) + since_epoch;
    let mut params = CertificateParams::new(hosts)?;
    params.not_before = now - DAY;
    // macOS refuses a server certificate that lasts much longer.
    params.not_after = now + 365 * DAY;
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::CommonName, name);
    Ok(params)
}
