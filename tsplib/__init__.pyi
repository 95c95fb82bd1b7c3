from .errors import InputError as InputError
from .errors import NoCallWarning as NoCallWarning
from .estimators.exchange import calibrate as calibrate
from .estimators.exchange import export_model as export_model
from .estimators.exchange import import_model as import_model
from .estimators.features import PairFeatures as PairFeatures
from .estimators.imported import ImportedClassifier as ImportedClassifier
from .estimators.one_gene import MarginClassifier as MarginClassifier
from .estimators.one_gene import ThresholdClassifier as ThresholdClassifier
from .estimators.pairs import KTSPClassifier as KTSPClassifier
from .estimators.pairs import PairForestClassifier as PairForestClassifier
from .estimators.pairs import PairTreeClassifier as PairTreeClassifier
from .estimators.pairs import TSPClassifier as TSPClassifier
from .estimators.permutation import PermutationResult as PermutationResult
from .estimators.permutation import permutation_test as permutation_test
from .estimators.simulated import simulate_cohort as simulate_cohort
from .estimators.stepwise import StepwiseClassifier as StepwiseClassifier
from .estimators.storage import load_model as load_model
from .estimators.storage import save_model as save_model
from .estimators.survival import SurvivalPairs as SurvivalPairs
from .estimators.validation import cross_predict as cross_predict
from .estimators.whole_analysis import Analysis as Analysis
from .estimators.whole_analysis import analyse as analyse
from .io.frames import read_expression as read_expression
from .io.frames import read_samples as read_samples
from .parallel import use_threads as use_threads

__version__: str
