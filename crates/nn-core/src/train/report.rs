//! How training goes, and how it ended.

use crate::Network;

/// The state after an epoch.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// How many epochs have been run.
    pub epoch: usize,
    /// The mean loss of the training rows, each as it was when its batch was trained on.
    pub loss: f64,
    /// The loss of the rows that are held back.
    pub validation_loss: Option<f64>,
    /// The network as it is now.
    pub network: Network<'a>,
}

/// Why training ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    /// The loss came down to the target.
    TargetReached,
    /// The validation loss stopped falling.
    NoImprovement,
    /// The callback asked for it.
    Callback,
    /// All the epochs were run.
    OutOfEpochs,
}

/// How training went. The losses are those of the weights that were kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// Why it ended.
    pub stop: StopReason,
    /// How many epochs were run.
    pub epochs: usize,
    /// On the training rows.
    pub loss: f64,
    /// On the rows that were held back.
    pub validation_loss: Option<f64>,
}
