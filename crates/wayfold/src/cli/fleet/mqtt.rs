//! The connection to an MQTT broker. Only this file knows the client library.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use rumqttc::{Client, Event, MqttOptions, Packet, QoS, SubscribeFilter, TlsConfiguration, Transport};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, RootCertStore};

/// A password among the arguments could be read by every user of the computer.
const PASSWORD: &str = "WAYFOLD_BROKER_PASSWORD";

const LARGEST_MESSAGE: usize = 16 << 20;

/// How many messages may wait to be sent. Any more are dropped, and the master sends them again.
const QUEUE: usize = 8192;

#[derive(Args)]
pub struct MqttArgs {
    /// For the broker; the password is read from the variable WAYFOLD_BROKER_PASSWORD
    #[arg(long, value_name = "NAME", requires = "broker")]
    username: Option<String>,
    /// The certificates to trust, in PEM [default: the system's]
    #[arg(long, value_name = "FILE", requires = "broker")]
    ca_file: Option<PathBuf>,
    /// Our own certificate, in PEM, if the broker asks for one
    #[arg(long, value_name = "FILE", requires_all = ["broker", "key_file"])]
    cert_file: Option<PathBuf>,
    /// Its private key, in PEM
    #[arg(long, value_name = "FILE", requires = "cert_file")]
    key_file: Option<PathBuf>,
}

pub enum News {
    Connected,
    /// With the cause.
    Lost(String),
    /// With its topic.
    Message(String, Vec<u8>),
}

pub struct Mqtt(Client);

impl Mqtt {
    /// Fails if the first try does. After that it connects again whenever it must, until `tell` answers false.
    pub fn connect(url: &str, args: &MqttArgs, tell: impl Fn(News) -> bool + Send + 'static) -> Result<Self> {
        let (client, mut connection) = Client::new(options(url, args)?, QUEUE);
        // Its own error names the cause, and would do so twice as a chain.
        let first = connection.iter().next().context("the connection was closed")?;
        first.map_err(|error| anyhow!("cannot connect to {url}: {error}"))?;
        std::thread::spawn(move || {
            let mut is_connected = tell(News::Connected);
            for event in connection.iter() {
                let news = match event {
                    Ok(Event::Incoming(Packet::Publish(it))) => News::Message(it.topic, it.payload.to_vec()),
                    Ok(Event::Incoming(Packet::ConnAck(_))) => News::Connected,
                    Ok(_) => continue,
                    Err(error) if is_connected => News::Lost(error.to_string()),
                    Err(_) => {
                        std::thread::sleep(Duration::from_millis(500));
                        continue;
                    }
                };
                is_connected = !matches!(news, News::Lost(_));
                if !tell(news) {
                    break;
                }
            }
        });
        Ok(Self(client))
    }

    pub fn subscribe(&self, topics: Vec<String>) {
        let _ =
            self.0.subscribe_many(topics.into_iter().map(|it| SubscribeFilter::new(it, QoS::AtLeastOnce)));
    }

    /// At most once, as VDA 5050 has it.
    pub fn publish(&self, topic: String, payload: String) {
        let _ = self.0.try_publish(topic, QoS::AtMostOnce, false, payload);
    }
}

fn options(url: &str, args: &MqttArgs) -> Result<MqttOptions> {
    ensure!(!url.contains('@'), "--broker may not hold credentials; use --username and {PASSWORD}");
    let (is_tls, address) = match url.trim_end_matches('/').split_once("://") {
        Some(("mqtt" | "tcp", address)) => (false, address),
        Some(("mqtts" | "ssl", address)) => (true, address),
        _ => bail!("--broker is {url:?}; it must be mqtt://HOST[:PORT], or mqtts:// for TLS"),
    };
    let (host, port) = match address.rsplit_once(':').filter(|_| !address.ends_with(']')) {
        Some((host, port)) => {
            (host, port.parse().with_context(|| format!("--broker has the port {port:?}"))?)
        }
        None => (address, if is_tls { 8883 } else { 1883 }),
    };
    let mut options = MqttOptions::new(
        format!("wayfold-{}-{:x}", std::process::id(), std::time::UNIX_EPOCH.elapsed()?.subsec_micros()),
        host,
        port,
    );
    options.set_keep_alive(Duration::from_secs(5)).set_max_packet_size(LARGEST_MESSAGE, LARGEST_MESSAGE);
    if let Some(name) = &args.username {
        options.set_credentials(name, std::env::var(PASSWORD).unwrap_or_default());
    }
    ensure!(
        is_tls || (args.ca_file.is_none() && args.cert_file.is_none()),
        "certificates need a --broker that begins with mqtts://"
    );
    if is_tls {
        options.set_transport(Transport::Tls(TlsConfiguration::Rustls(Arc::new(tls(args)?))));
    }
    Ok(options)
}

fn tls(args: &MqttArgs) -> Result<ClientConfig> {
    let certificates = |path: &Path| {
        let all = CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let all = all.with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(!all.is_empty(), "{} holds no certificate in PEM", path.display());
        Ok(all)
    };
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(
        args.ca_file
            .as_deref()
            .map_or_else(|| Ok(rustls_native_certs::load_native_certs().certs), certificates)?,
    );
    #[allow(deprecated, reason = "the provider with post-quantum key exchange takes minutes to build")]
    let config = ClientConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = config.with_safe_default_protocol_versions()?.with_root_certificates(roots);
    let Some((cert, key)) = args.cert_file.as_ref().zip(args.key_file.as_ref()) else {
        return Ok(config.with_no_client_auth());
    };
    let secret = PrivateKeyDer::from_pem_file(key)
        .with_context(|| format!("cannot read a private key from {}", key.display()))?;
    config
        .with_client_auth_cert(certificates(cert)?, secret)
        .with_context(|| format!("cannot use {}", key.display()))
}
